"""One open input file, and what every format's reader needs from it."""

import io
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import webencodings

from ..errors import RelclustError
from ..record import Record

NO_TEXT = "files with no text skipped"
_NAMES_KEPT = 5
_CHUNK_BYTES = 1 << 16


@dataclass
class ReadReport:
    """What reading skipped or adjusted."""

    counts: Counter[str] = field(default_factory=Counter)
    #: The first few files or ids behind each count.
    names: dict[str, list[str]] = field(default_factory=dict)

    def add(self, problem: str, name: str, count: int = 1) -> None:
        self.counts[problem] += count
        names = self.names.setdefault(problem, [])
        if len(names) < _NAMES_KEPT and name not in names:
            names.append(name)

    def lines(self) -> list[str]:
        """One line a problem, for the user to read."""
        return [
            f"{problem}: {count:,} ({'; '.join(self.names[problem])})"
            for problem, count in self.counts.items()
        ]


@dataclass(frozen=True)
class ReadOptions:
    text_column: str | None
    id_column: str | None
    encoding: str
    report: ReadReport


@dataclass(frozen=True)
class Source:
    #: The bytes, already decompressed.
    stream: io.BufferedReader
    path: Path
    #: The path as messages show it.
    shown: str
    #: What default ids start with. It does not depend on where the corpus lies.
    name: str
    in_folder: bool
    options: ReadOptions

    @property
    def report(self) -> ReadReport:
        return self.options.report

    def chunks(self) -> Iterator[str]:
        """The text in pieces. A byte order mark decides the encoding; nothing is guessed."""
        line, opening = 1, self.stream.peek(4096)
        pieces = iter(lambda: self.stream.readline(_CHUNK_BYTES), b"")
        try:
            for chunk in webencodings.iter_decode(pieces, self.options.encoding, "strict")[0]:
                yield chunk
                line += chunk.count("\n")
        except UnicodeDecodeError as error:
            if b"\0" in opening:
                raise self.binary_error() from None
            raise RelclustError(
                f"{self.shown}:{line}: not {self.options.encoding.upper()} text (byte "
                f"0x{error.object[error.start]:02X}). Save the file as UTF-8, or name its "
                "encoding: --encoding cp1252 for Western European Windows and Excel's plain CSV"
            ) from None

    def lines(self) -> Iterator[str]:
        """Each line with its own ending, be it LF, CRLF or CR."""
        pending: list[str] = []
        for chunk in self.chunks():
            pending.append(chunk)
            if "\n" in chunk:
                *complete, last = io.StringIO("".join(pending), newline="")
                yield from complete
                pending.clear()
                if last.endswith("\n"):
                    yield last
                else:
                    pending.append(last)
        yield from io.StringIO("".join(pending), newline="")

    def text(self) -> str:
        text = "".join(self.chunks())
        # A stray NUL, as some exports leave, is no reason to lose a document.
        if text.count("\0") > len(text) / 100:
            raise self.binary_error()
        return text

    def binary_error(self) -> RelclustError:
        return RelclustError(
            f"{self.shown}: holds binary data, or UTF-16 with no byte order mark. Save it as UTF-8"
        )

    def start(self) -> bytes:
        """The first visible ASCII bytes, left unread, to tell one format from another."""
        return self.stream.peek(4096).translate(None, b"\0\xef\xbb\xbf\xfe\xff").lstrip()

    def document(self, text: str, **fields: Any) -> Iterator[Record]:
        """The record of a file that is one document."""
        if not text.strip():
            self.report.add(NO_TEXT, self.shown)
            return
        yield Record.from_json({"text": text, **fields}, origin=self.shown, default_id=self.name)

    def reject(self, error: RelclustError) -> None:
        """A bad line or row ends the job, unless the user only named its folder."""
        if not self.in_folder:
            raise error from None
        self.report.add("bad rows skipped", str(error))
