"""Word's DOCX: one document a file."""

from collections.abc import Iterator

import mammoth

from ..record import Record
from .html_text import visible_text
from .source import Source


def read(source: Source) -> Iterator[Record]:
    # By way of HTML, because mammoth's raw text drops line breaks and footnotes.
    html = mammoth.convert_to_html(source.stream, convert_image=lambda image: []).value
    return source.document(visible_text(html))
