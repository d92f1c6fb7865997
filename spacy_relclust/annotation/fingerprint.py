"""A key that changes whenever the same record could be annotated differently."""

import hashlib
import json
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path

from ..errors import RelclustError
from .models import model_folder
from .settings import Settings

_PACKAGE = Path(__file__).parent.parent
#: The weights and word lists that we ship.
_SHIPPED = ("tagging/data", "entities/data", "rules/data")


def fingerprint(settings: Settings) -> str:
    """Files count by their contents, not by their paths. The model is read but never loaded."""
    folder = model_folder(settings.model)
    described = {
        **asdict(settings),
        "model": _digest(folder) if folder else settings.model,
        "terms": sorted((label, _digest(path)) for label, path in settings.terms),
        "patterns": settings.patterns and _digest(settings.patterns),
        "rules": settings.rules and _digest(settings.rules),
        "shipped": [_digest(_PACKAGE / name) for name in _SHIPPED if (_PACKAGE / name).exists()],
        "versions": [version(name) for name in ("spacy-relclust", "spacy", "spacy-lookups-data")],
    }
    return hashlib.sha256(json.dumps(described, sort_keys=True).encode()).hexdigest()[:32]


def _digest(path: str | Path) -> str:
    path = Path(path)
    files = [path]
    if path.is_dir():
        files = [file for file in sorted(path.rglob("*")) if file.is_file()]
    digest = hashlib.sha256()
    try:
        for file in files:
            name = file.relative_to(path)
            if "__pycache__" not in name.parts:
                digest.update(f"{name.as_posix()} {file.stat().st_size}\n".encode())
                with file.open("rb") as stream:
                    while block := stream.read(1 << 20):
                        digest.update(block)
    except OSError as error:
        raise RelclustError(f"{error.filename}: {error.strerror}. Check the path.") from None
    return digest.hexdigest()
