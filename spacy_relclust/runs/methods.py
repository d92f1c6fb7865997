"""Which clusterer a run uses, and with what options."""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import RelclustError
from .store import VECTORS, Store

if TYPE_CHECKING:
    from ..clustering.base import Clusterer

#: Each method, with the fields of `Clustering` that only it reads.
METHODS = {
    "signature": ("min_size", "drop_threshold", "merge_threshold"),
    "markov": ("threshold", "inflation"),
    "semantic": ("encoder",),
}
PRESET_METHODS = {"li2011": "signature", "wang2011": "markov"}


@dataclass(frozen=True)
class Clustering:
    """None leaves an option at the clusterer's default."""

    #: By default the preset's own method, or else "signature".
    method: str | None = None
    n_clusters: int | None = None
    min_size: int | None = None
    drop_threshold: float | None = None
    merge_threshold: float | None = None
    threshold: float | None = None
    inflation: float | None = None
    #: The masked language model, by name or folder.
    encoder: str | None = None

    def resolve(self, preset: str | None, *, directed: bool) -> dict[str, Any]:
        """The method and its keyword options, as a run stores them."""
        method = self.method or PRESET_METHODS.get(preset or "", "signature")
        if method not in METHODS:
            raise RelclustError(f"There is no method {method!r}. Choose {', '.join(METHODS)}.")
        options = {k: v for k, v in vars(self).items() if v is not None and k != "method"}
        for other, names in METHODS.items():
            if other != method and (unread := options.keys() & set(names)):
                raise RelclustError(f"{min(unread)} is an option of {other}, not of {method}.")
        if PRESET_METHODS.get(preset or "") == method:
            options["preset"] = preset
        if method == "semantic":
            options["directed"] = directed
            if "encoder" in options:
                options["model"] = options.pop("encoder")
        return {"method": method, **options}


def make_clusterer(
    resolved: dict[str, Any], folder: Path, progress: Callable[[int, int], None]
) -> "Clusterer":
    import spacy_relclust

    options = dict(resolved)
    method = options.pop("method")
    if method == "semantic":
        options.update(cache=folder / VECTORS, progress=progress)
    return getattr(spacy_relclust, f"{method.title()}Clusterer")(**options)


def save_clusterer(store: Store, clusterer: "Clusterer") -> None:
    """Keep the mined statistics in the database, where they change together with the clusters."""
    with tempfile.TemporaryDirectory() as folder:
        clusterer.to_disk(folder)
        store.db.execute("DELETE FROM arrays WHERE name LIKE 'clusterer/%'")
        store.put_blobs(**{f"clusterer/{p.name}": p.read_bytes() for p in Path(folder).iterdir()})


def load_signature_clusterer(store: Store) -> Any:
    from ..clustering.signature import SignatureClusterer

    with tempfile.TemporaryDirectory() as folder:
        for name, value in store.db.execute("SELECT * FROM arrays WHERE name LIKE 'clusterer/%'"):
            Path(folder, Path(name).name).write_bytes(value)
        try:
            return SignatureClusterer.from_disk(folder)
        except RelclustError:
            raise store.damage("its clusterer does not load") from None
