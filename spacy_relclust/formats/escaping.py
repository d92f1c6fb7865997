"""Makes users' text fit on one line of an output file."""

import json
import re
from typing import Any

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_LINE_ENDS = re.compile("[\x85\u2028\u2029]")


def one_line(text: str) -> str:
    """The text with single spaces, and with nothing that XML or a spreadsheet cannot hold."""
    return _NOT_IN_XML.sub("\ufffd", " ".join(text.split()))


def json_line(value: Any) -> str:
    # JSON allows these raw, but `str.splitlines` and some readers take them for line ends.
    line = json.dumps(value, ensure_ascii=False)
    return _LINE_ENDS.sub(lambda end: f"\\u{ord(end[0]):04x}", line) + "\n"
