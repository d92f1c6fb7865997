"""What a person said about a run, in a JSON Lines file beside its database.

A decision names content by hash, never a row or a cluster number, so it outlives any re-run.
"""

import json
from dataclasses import asdict, dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any
from uuid import uuid4

from filelock import FileLock

from ..errors import RelclustError
from ..files import replacing
from .store import DECISIONS

FORMAT_VERSION = 1
CANDIDATE_VERDICTS = ("true", "false", "entity_error")
NATURES = ("event", "attribute")


def _new_id() -> str:
    return uuid4().hex[:12]


@dataclass(frozen=True)
class ClusterDecision:
    """With no label and no rejection it only flips the cluster, or clears earlier decisions."""

    label: str | None
    rejected: bool
    flip: bool
    #: The cluster's name and entity types at the time.
    signature: str
    types: list[str]
    #: The cluster's content, as hexadecimal keys with spaces between, apart by whether the head
    #: comes first in the text. A key stands for a context that only this cluster held, or else
    #: for one relation.
    forward: str
    backward: str
    id: str = field(default_factory=_new_id)

    @property
    def subject(self) -> str:
        return f"{self.signature!r} ({':'.join(self.types)})"


@dataclass(frozen=True)
class CandidateDecision:
    verdict: str | None
    #: Which relation a true candidate states, if not its cluster's.
    label: str | None
    nature: str | None
    #: The reference cluster that the person put the candidate in.
    reference: str | None
    #: The mentions and their context, for the reader; `key` is what is matched.
    text: str
    key: str
    #: Its direction, where the person gave one.
    head_first: bool | None = None
    id: str = field(default_factory=_new_id)

    @property
    def subject(self) -> str:
        return self.text

    def __post_init__(self) -> None:
        for value, allowed in ((self.verdict, CANDIDATE_VERDICTS), (self.nature, NATURES)):
            if value is not None and value not in allowed:
                raise RelclustError(f"{value!r} is not one of {', '.join(allowed)}.")


Decision = ClusterDecision | CandidateDecision
_KINDS: dict[str, type[Decision]] = {"cluster": ClusterDecision, "candidate": CandidateDecision}


class DecisionFile:
    """Decisions, oldest first. A change is on disk before its method returns."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / DECISIONS
        self._lock = FileLock(folder / ".decisions.lock")

    def read(self) -> list[Decision]:
        decisions = []
        for number, line in enumerate(self._lines(), 1):
            try:
                if line.strip():
                    decisions.append(_parse(line))
            except (ValueError, TypeError, KeyError, AttributeError) as error:
                raise RelclustError(
                    f"{self.path}:{number}: not a decision ({error}). Repair or delete that line."
                ) from None
        return decisions

    def stamp(self) -> tuple[int, ...]:
        """Changes whenever the file does."""
        if not self.path.exists():
            return ()
        status = self.path.stat()
        return status.st_ino, status.st_mtime_ns, status.st_size

    def add(self, decision: Decision) -> None:
        kind = "cluster" if isinstance(decision, ClusterDecision) else "candidate"
        data = {"version": FORMAT_VERSION, "id": decision.id, "kind": kind, **asdict(decision)}
        with self._lock:
            self._write([*self._lines(), json.dumps(data, ensure_ascii=False)])

    def remove(self, decision_id: str | None = None) -> Decision:
        """Take one decision back: by default the latest."""
        with self._lock:
            matching = [d for d in self.read() if decision_id in (None, d.id)]
            if not matching:
                raise RelclustError("There is no such decision to undo.")
            undone = matching[-1]
            self._write([s for s in self._lines() if s.strip() and _parse(s).id != undone.id])
        return undone

    def _lines(self) -> list[str]:
        text = self.path.read_text("utf-8-sig").rstrip() if self.path.exists() else ""
        return text.split("\n") if text else []

    def _write(self, lines: list[str]) -> None:
        with replacing(self.path) as scratch:
            scratch.write_text("".join(f"{line}\n" for line in lines), "utf-8")


@lru_cache(maxsize=16384)
def _parse(line: str) -> Decision:
    data: dict[str, Any] = json.loads(line)
    if (version := data.pop("version")) != FORMAT_VERSION:
        raise ValueError(f"format {version} needs a later release of spacy-relclust")
    decision = _KINDS[data.pop("kind")](**{**data, "id": data["id"]})
    is_cluster = isinstance(decision, ClusterDecision)
    bytes.fromhex(data["forward"] + data["backward"] if is_cluster else data["key"])
    return decision
