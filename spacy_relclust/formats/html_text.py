"""The text that a reader sees in HTML."""

import re
from html.parser import HTMLParser

_UNSEEN = {"script", "style", "title", "template", "noscript", "svg", "select"}
#: What each element puts between its text and its neighbours'.
_BREAKS = (
    dict.fromkeys(["p", "h1", "h2", "h3", "h4", "h5", "h6", "hr", "pre", "blockquote"], "\n\n")
    | dict.fromkeys(["ul", "ol", "dl", "li", "table", "figure", "figcaption", "caption"], "\n\n")
    | dict.fromkeys(["article", "section", "header", "footer", "nav", "aside", "main"], "\n\n")
    | dict.fromkeys(["div", "tr", "dt", "dd", "address", "form", "center"], "\n")
    | dict.fromkeys(["td", "th"], "\t")
)
_STRENGTH = ["", " ", "\t", "\n", "\n\n"]
_SPACE = re.compile(r"([ \t\r\n\f]+)")


def visible_text(html: str) -> str:
    parser = _TextParser()
    parser.feed(html)
    parser.close()
    return "".join(parser.pieces).strip()


class _TextParser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        #: The white space that the next word will get before it.
        self._gap = ""
        self._unseen: str | None = None
        self._preformatted = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag in _UNSEEN:
            self._unseen = self._unseen or tag
        elif tag == "br":
            self._widen_gap("\n\n" if self._gap == "\n" else "\n")
        self._preformatted |= tag == "pre"
        self._widen_gap(_BREAKS.get(tag, ""))

    def handle_endtag(self, tag: str) -> None:
        if tag == self._unseen:
            self._unseen = None
        self._preformatted &= tag != "pre"
        self._widen_gap(_BREAKS.get(tag, ""))

    def handle_data(self, data: str) -> None:
        if self._unseen:
            return
        for piece in [data] if self._preformatted else _SPACE.split(data):
            if not self._preformatted and _SPACE.fullmatch(piece):
                self._widen_gap(" ")
            elif piece:
                self.pieces += self._gap, piece
                self._gap = ""

    def _widen_gap(self, gap: str) -> None:
        self._gap = max(self._gap, gap, key=_STRENGTH.index)
