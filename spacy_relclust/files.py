"""Reading the small files that people edit, and writing any file whole or not at all."""

import gzip
import io
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import webencodings

from .errors import RelclustError

GZIP_START = b"\x1f\x8b"


def read_lines(path: str | Path) -> list[str]:
    """The lines of a text file, gzipped or not: UTF-8, or what a byte order mark says."""
    try:
        data = Path(path).read_bytes()
        if data.startswith(GZIP_START):
            data = gzip.decompress(data)
        text = webencodings.decode(data, "utf-8", "strict")[0]
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise RelclustError(f"{path}: {cause}. Check the path and the file.") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise RelclustError(f"{path}, line {line}: not UTF-8 text. Save it as UTF-8.") from None
    if "\0" in text:
        raise RelclustError(f"{path}: not UTF-8 text. Save it as UTF-8.")
    # Files joined by `cat` keep their byte order marks.
    return [line.strip("\ufeff\n") for line in io.StringIO(text, newline=None)]


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path with the same suffixes, which becomes `path` if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".tmp{os.getpid()}.{path.name}")
    try:
        yield scratch
        with scratch.open("rb+") as file:
            os.fsync(file.fileno())
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)
