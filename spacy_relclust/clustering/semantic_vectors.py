"""Vectors for passages: from the cache where it has them, and else from the language model."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ..errors import RelclustError
from .semantic_passages import Passage

if TYPE_CHECKING:
    from .semantic_encoder import Encoder

#: The encoder gives this many vectors for a passage.
SLOTS = 7
#: Part of each key. Raise it whenever the encoder would give other vectors for the same passage.
_RECIPE = 2
CACHE_VERSION = 1
CACHE_FILE = "vectors.sqlite"
_EXTRA = ("torch", "transformers", "graspologic_native")

#: Called with the number of passages encoded so far, and the number to encode.
Progress = Callable[[int, int], None]


def require_extra() -> None:
    """Fail now, not after hours of annotation, and without the seconds that importing takes."""
    for name in _EXTRA:
        if find_spec(name) is None:
            raise RelclustError(
                f'Semantic clustering needs {name}. Run pip install ".[semantic]" in a clone of '
                "spacy-relclust."
            )


class VectorSource:
    def __init__(self, model: str, cache: Path | None, progress: Progress | None) -> None:
        self._model = model
        self._cache = cache
        self._progress = progress or (lambda done, total: None)

    def vectors(self, passages: Sequence[Passage]) -> NDArray[np.float16]:
        """Shaped (passage, slot, dimension). The model loads only if the cache lacks some."""
        from .semantic_layers import number_type

        identity = f"{_identity(self._model)} {number_type()} {_RECIPE}"
        keys = [passage.checksum(identity) for passage in passages]
        with _database(self._cache) as db:
            query = "SELECT key, vector FROM vectors WHERE key = ?"
            found = dict(row for key in keys for row in db.execute(query, [key]))
            wanted = {key: p for key, p in zip(keys, passages, strict=True) if key not in found}
            if wanted:
                missing, known = sorted(wanted), len(found)
                self._progress(0, len(missing))
                for batch, vectors in self._encoder.encode([wanted[key] for key in missing]):
                    rows = {missing[i]: v.tobytes() for i, v in zip(batch, vectors, strict=True)}
                    # Each batch is kept at once, so that an interrupted job resumes.
                    with db:
                        db.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows.items())
                    found.update(rows)
                    self._progress(len(found) - known, len(missing))
        joined = b"".join(found[key] for key in keys)
        return np.frombuffer(joined, dtype=np.float16).reshape(len(keys), SLOTS, -1)

    @cached_property
    def _encoder(self) -> "Encoder":
        from .semantic_encoder import Encoder

        return Encoder(self._model)


def _identity(model: str) -> str:
    """A folder is known by its files, because a model may be trained again in place."""
    if not Path(model).is_dir():
        return model
    files = [(file.name, file.stat()) for file in sorted(Path(model).iterdir()) if file.is_file()]
    return repr([(name, stat.st_size, stat.st_mtime_ns) for name, stat in files])


@contextmanager
def _database(folder: Path | None) -> Iterator[sqlite3.Connection]:
    """With no folder, SQLite makes a temporary database."""
    if folder is not None:
        folder.mkdir(parents=True, exist_ok=True)
    path = folder / CACHE_FILE if folder else ""
    try:
        with closing(sqlite3.connect(path)) as db:
            if db.execute("PRAGMA user_version").fetchone()[0] > CACHE_VERSION:
                raise RelclustError(f"{path} is from a newer spacy-relclust; upgrade or delete it.")
            db.execute(f"PRAGMA user_version = {CACHE_VERSION}")
            db.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")
            yield db
    except sqlite3.DatabaseError as error:
        raise RelclustError(
            f"Cannot use the vector cache {path} ({error}); delete it to encode again."
        ) from error
