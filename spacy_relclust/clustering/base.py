"""The interface that all clusterers share."""

import gc
import inspect
import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import astuple
from functools import partial
from pathlib import Path
from typing import Any, TypeVar
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from ..errors import RelclustError
from ..files import replacing
from .items import Item, as_items
from .summary import ORPHAN, Cluster, Labels, Members, numbered, summarize

__all__ = ["ORPHAN", "Cluster", "Clusterer", "Labels", "State", "collector_paused"]

FORMAT_VERSION = 1
_FILE_NAME = "clusterer.npz"

#: What a clusterer saves: each value is a NumPy array or something that JSON can hold.
State = dict[str, Any]
Fitted = TypeVar("Fitted", bound="Clusterer")


@contextmanager
def collector_paused() -> Iterator[None]:
    """Millions of new tuples, none in a cycle, would have Python search them for cycles often."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class _OnClassOrInstance:
    """Lets a loader fill an instance, as spaCy's do, or make one when called on the class."""

    def __init__(self, load: Callable[[Any, str | Path], Any]) -> None:
        self._load = load

    def __get__(self, instance: Fitted | None, owner: type[Fitted]) -> Callable[..., Fitted]:
        return partial(self._load, owner() if instance is None else instance)


class Clusterer(ABC):
    """Groups relations. Inputs are Docs, relations, context Spans, token lists or `Item`s.

    A subclass keeps each keyword option of its `__init__` in an attribute of the same name, and
    writes `_fit`, `_predict`, `_state` and `_restore`.
    """

    #: Largest first.
    clusters_: list[Cluster]
    #: Each item's cluster id, or -1 for an orphan.
    labels_: Labels
    #: Each item's own signature.
    signatures_: list[str]
    #: Whether each item words the relation in the opposite direction to its cluster.
    flipped_: NDArray[np.bool_]

    def __init__(self, *, n_clusters: int | None = None) -> None:
        if n_clusters is not None and n_clusters < 1:
            raise RelclustError(f"The number of clusters must be at least 1, not {n_clusters}.")
        self.n_clusters = n_clusters

    @abstractmethod
    def _fit(self, items: list[Item]) -> None:
        """Group the items, of which there may be none, and call `_set_clusters`."""

    @abstractmethod
    def _predict(self, items: list[Item]) -> Labels: ...

    @abstractmethod
    def _state(self) -> State:
        """What `_predict` needs besides the options and the four public results."""

    @abstractmethod
    def _restore(self, state: State) -> None:
        """Take back `_state`. Tuples have become lists; the options are already set."""

    def fit(self: Fitted, inputs: Iterable[Any]) -> Fitted:
        # A stream is read first, because the Docs that it makes must be collected.
        given = inputs if isinstance(inputs, list | tuple) else list(as_items(inputs))
        with collector_paused():
            self._fit(list(as_items(given)))
        return self

    def fit_predict(self, inputs: Iterable[Any]) -> Labels:
        return self.fit(inputs).labels_

    def predict(self, inputs: Iterable[Any]) -> Labels:
        """The fitted cluster of each item, or -1. The clusters do not change."""
        self._require_fit()
        return self._predict(list(as_items(inputs)))

    @property
    def options(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def _set_clusters(
        self,
        items: Sequence[Item],
        groups: Labels,
        signatures: Sequence[str],
        *,
        names: Sequence[str] | None = None,
        flipped: NDArray[np.bool_] | None = None,
    ) -> Labels:
        """Set the four results from each item's group (from 0, or -1) and own signature.

        A group is named `names[group]`, or else after its commonest signature. Past `n_clusters`
        the smallest become orphans. Returns `ids` such that `ids[groups]` is `labels_`, which
        also holds for group -1.
        """
        groups = np.asarray(groups, dtype=np.int64)
        self.flipped_ = np.zeros(len(items), dtype=bool) if flipped is None else flipped
        self.signatures_ = list(signatures)
        turned = zip(items, self.flipped_.tolist(), strict=True)
        types = (item.types[::-1] if is_flipped else item.types for item, is_flipped in turned)
        distinct, variants = numbered(signatures)
        self.clusters_, ids = summarize(
            groups,
            Members.of([item.example for item in items], types),
            variants,
            lambda numbers: [distinct[i] for i in numbers],
            None if names is None else lambda numbers: [names[i] for i in numbers],
            self.n_clusters,
        )
        self.labels_ = ids[groups]
        return ids

    def to_disk(self, path: str | Path) -> None:
        """Save into the folder `path`."""
        self._require_fit()
        state = self._state()
        arrays = {name: value for name, value in state.items() if isinstance(value, np.ndarray)}
        header = {
            "version": FORMAT_VERSION,
            "class": type(self).__name__,
            "options": self.options,
            "clusters": [astuple(cluster) for cluster in self.clusters_],
            "signatures": self.signatures_,
            "state": {name: value for name, value in state.items() if name not in arrays},
        }
        arrays["_header"] = np.frombuffer(json.dumps(header, default=str).encode(), dtype=np.uint8)
        with replacing(Path(path, _FILE_NAME)) as scratch:
            np.savez(scratch, _labels=self.labels_, _flipped=self.flipped_, **arrays)  # type: ignore[arg-type]

    @_OnClassOrInstance
    def from_disk(self: Fitted, path: str | Path) -> Fitted:
        """Load what `to_disk` saved, options included."""
        file, name = Path(path, _FILE_NAME), type(self).__name__
        if not file.is_file():
            raise RelclustError(f"{path} holds no saved clusterer; give the path used in to_disk.")
        try:
            with file.open("rb") as stream:
                arrays = dict(np.load(stream))
            header = json.loads(arrays.pop("_header").tobytes())
            if header["version"] > FORMAT_VERSION:
                raise RelclustError(f"{file} is from a newer spacy-relclust; upgrade to load it.")
            if header["class"] != name:
                raise RelclustError(f"{file} is no {name}; load it with {header['class']}.")
            vars(self).update(header["options"])
            self.clusters_ = [
                Cluster(number, title, size, tuple(shown), tuple(pair), tuple(map(tuple, variants)))
                for number, title, size, shown, pair, variants in header["clusters"]
            ]
            self.labels_, self.flipped_ = arrays.pop("_labels"), arrays.pop("_flipped")
            self.signatures_ = header["signatures"]
            self._restore({**header["state"], **arrays})
        except RelclustError:
            raise
        except (BadZipFile, EOFError, KeyError, TypeError, ValueError) as error:
            raise RelclustError(f"{file} is damaged; fit and save the clusterer again.") from error
        return self

    def _require_fit(self) -> None:
        if not hasattr(self, "labels_"):
            raise RelclustError(f"This {type(self).__name__} has no clusters yet; call fit first.")

    def __repr__(self) -> str:
        if not hasattr(self, "labels_"):
            return f"<{type(self).__name__}, not fitted>"
        return (
            f"<{type(self).__name__}: {len(self.labels_):,} items, {len(self.clusters_):,} "
            f"clusters, {np.count_nonzero(self.labels_ == ORPHAN):,} orphans>"
        )

    def _repr_html_(self) -> str | None:
        from ..explorer.report import clusters_html

        return clusters_html(self.clusters_) if hasattr(self, "labels_") else None
