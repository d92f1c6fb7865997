"""PDF with a text layer: one document a file."""

import logging
import unicodedata
from collections.abc import Iterator

from pypdf import PdfReader

from ..errors import RelclustError
from ..record import Record
from .source import Source

_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}

# Otherwise each flaw that pypdf works around is printed, with no file name.
logging.getLogger("pypdf").addHandler(logging.NullHandler())


def read(source: Source) -> Iterator[Record]:
    pages = [page.extract_text().strip() for page in PdfReader(source.stream).pages]
    if not any(pages):
        raise RelclustError(f"{source.shown}: the PDF has no text layer. Run OCR on it first")
    if blank := pages.count(""):
        source.report.add("PDF pages with no text layer", source.shown, blank)
    # One line break only: a sentence often runs on to the next page.
    text = "\n".join(filter(None, pages)).translate(_LIGATURES)
    # A font's broken character map can yield half of a surrogate pair.
    return source.document(text.encode(errors="replace").decode())
