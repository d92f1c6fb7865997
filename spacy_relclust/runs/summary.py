"""What a run did, in counts."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from .partition import ORPHAN, Partition
from .store import Store


class Stage(NamedTuple):
    #: What `rejected_by` says for the candidates that this stage rejected.
    name: str
    rejected: int
    kept: int


@dataclass(frozen=True)
class Summary:
    documents: int
    candidates: int
    stages: list[Stage]
    #: Candidates that no stage rejected, with their duplicates.
    relations: int
    distinct: int
    #: Distinct relations that are in no cluster.
    orphans: int
    clusters: int
    #: The method and its options.
    clustering: dict[str, Any]
    #: Texts that the latest `discover` had to annotate.
    annotated: int
    #: Whatever was skipped or left out, one sentence each.
    notes: list[str]

    def why_empty(self) -> str:
        """The cause and the cure, for a run with no clusters."""
        if not self.candidates:
            return (
                "No clusters: no two wanted entities were found together. Check the entity types "
                "in --pairs and the language of --model, or pair across sentences with --window. "
                'With --listed-pairs, the records must list "relations".'
            )
        if not self.relations:
            return "No clusters: every candidate was rejected. Try --no-filter."
        return (
            "No clusters: no wording occurs often enough. Add documents, lower --min-size, or "
            "list the relations with: relclust clusters RUN --orphans"
        )


def summarize(store: Store, partition: Partition) -> Summary:
    counts = dict(store.get("stages"))
    left = candidates = sum(counts.values())
    relations = counts.pop(None, 0)
    stages = []
    # The heuristics, largest first, come before the tagger.
    for name in sorted(counts, key=lambda name: (name == "tagger", -counts[name], name)):
        left -= counts[name]
        stages.append(Stage(name, counts[name], left))
    notes = list(store.get("pipeline").get("notes", ()))
    notes += store.get("problems")
    if unsampled := store.get("unsampled"):
        notes.append(f"{unsampled:,} documents are outside the sample")
    elif removed := store.get("removed"):
        notes.append(f"{removed:,} documents of the previous run are no longer in it")
    return Summary(
        documents=store.get("documents"),
        candidates=candidates,
        stages=stages,
        relations=relations,
        distinct=len(partition.keys),
        orphans=int((partition.labels == ORPHAN).sum()),
        clusters=len(partition.clusters),
        clustering=store.get("clustering"),
        annotated=store.get("annotated"),
        notes=notes,
    )
