"""HTML: one document a file."""

from collections.abc import Iterator

from bs4 import UnicodeDammit

from ..record import Record
from .html_text import visible_text
from .source import Source


def read(source: Source) -> Iterator[Record]:
    # UTF-8 is tried before the page's own declaration, which is often stale in a saved copy.
    encodings = ["utf-8", source.options.encoding]
    page = UnicodeDammit(source.stream.read(), user_encodings=encodings, is_html=True)
    if page.unicode_markup is None or "\0" in page.unicode_markup:
        raise source.binary_error()
    used = page.original_encoding or "utf-8"
    if not used.startswith("utf") and used not in (page.declared_html_encoding, *encodings):
        source.report.add("pages whose encoding was guessed", f"{source.shown}: {used}")
    return source.document(visible_text(page.unicode_markup))
