"""Attaches cluster decisions to the clusters of today, by the content that they share."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from .decisions import ClusterDecision
from .partition import Partition

#: A decision carries over to a cluster if it covers at least this share of it.
ATTACH_SHARE = 0.5
#: A smaller share than this, of a cluster or of a decision, is not worth reporting.
NOTABLE_SHARE = 0.2


@dataclass(frozen=True)
class Verdict:
    """What the decisions say about one cluster."""

    #: "undecided", "named", "rejected", or "conflict" where they disagree and none applies.
    state: str = "undecided"
    label: str | None = None
    flip: bool = False
    #: A split, a conflict or a partial overlap, for the person to look at.
    note: str | None = None


@dataclass(frozen=True)
class Attachment:
    verdicts: list[Verdict]
    #: Decisions that apply to no cluster now. They stay in the file and may attach again.
    detached: list[ClusterDecision]


def describe_content(partition: Partition, cluster: int, flip: bool) -> tuple[str, str]:
    """A cluster's `forward` and `backward` keys."""
    inside = partition.labels == cluster
    forward = partition.head_first ^ partition.flipped ^ flip

    def keys_of(members: NDArray[np.bool_]) -> str:
        contexts = partition.contexts[members]
        alike = partition.holding(np.unique(contexts))
        is_shared = np.isin(contexts, partition.contexts[alike[~members[alike]]])
        keys = np.unique(np.where(is_shared, partition.keys[members], contexts))
        return keys.astype(">i8").tobytes().hex(" ", 8)

    return keys_of(inside & forward), keys_of(inside & ~forward)


def attach(decisions: Sequence[ClusterDecision], partition: Partition) -> Attachment:
    owners, forward, matched = _claim_relations(decisions, partition)
    against = forward != (partition.head_first ^ partition.flipped)
    owned = np.flatnonzero(owners >= 0)
    totals = np.bincount(owners[owned], minlength=len(decisions))
    overlaps: dict[int, dict[int, tuple[int, bool]]] = defaultdict(dict)
    owned = owned[partition.labels[owned] >= 0]
    pairs, which, counts = np.unique(
        partition.labels[owned].astype(np.int64) * len(decisions) + owners[owned],
        return_inverse=True,
        return_counts=True,
    )
    flips = 2 * np.bincount(which, against[owned], len(pairs)) > counts
    for pair, count, flip in zip(pairs.tolist(), counts.tolist(), flips.tolist(), strict=True):
        cluster, number = divmod(pair, len(decisions))
        overlaps[cluster][number] = (count, flip)

    heirs = _heirs(decisions, partition)
    for number, cluster in list(heirs.items()):
        if not matched[number]:  # all-new documents, but the very same signature
            overlaps[cluster].setdefault(number, (0, decisions[number].flip))
        elif overlaps[cluster].get(number, (0,))[0] <= ATTACH_SHARE * totals[number]:
            del heirs[number]

    verdicts = [Verdict()] * len(partition.clusters)
    homes: dict[int, list[int]] = defaultdict(list)
    for cluster, overlap in sorted(overlaps.items()):
        size = partition.clusters[cluster].size
        claims = {
            number: claim
            for number, claim in overlap.items()
            if claim[0] >= NOTABLE_SHARE * min(size, totals[number]) or heirs.get(number) == cluster
        }
        inherits = any(heirs.get(number) == cluster for number in claims)
        verdicts[cluster] = _weigh(
            [(decisions[n], *claim) for n, claim in claims.items()], size, inherits
        )
        if verdicts[cluster].state != "undecided" or verdicts[cluster].flip:
            for number in claims:
                homes[number].append(cluster)

    for number, clusters in homes.items():
        for cluster in clusters if len(clusters) > 1 else ():
            if (verdict := verdicts[cluster]).note is None:
                note = f"split from {decisions[number].signature!r}, now {len(clusters)} clusters"
                verdicts[cluster] = Verdict(verdict.state, verdict.label, verdict.flip, note)
    detached = [
        decision
        for number, decision in enumerate(decisions)
        if number not in homes and _says(decision) and (totals[number] or not matched[number])
    ]
    return Attachment(verdicts, detached)


def _weigh(claims: list[tuple[ClusterDecision, int, bool]], size: int, inherits: bool) -> Verdict:
    """One cluster's verdict from (decision, relations shared, flip) for each that touches it."""
    spoken = [claim for claim in claims if _says(claim[0]) or claim[2]]
    if not spoken:
        return Verdict()
    opinions = {(d.label, d.rejected, flip and not d.rejected) for d, _, flip in spoken}
    summary = ", ".join(sorted({_says(d) or "flipped" for d, _, _ in spoken}))
    if len(opinions) > 1:
        return Verdict("conflict", note=f"joins clusters that were decided apart: {summary}")
    covered = sum(count for _, count, _ in spoken)
    if covered < ATTACH_SHARE * size and not inherits:
        return Verdict(note=f"{covered} of its {size} relations were {summary}")
    label, rejected, flip = opinions.pop()
    return Verdict("rejected" if rejected else "named" if label else "undecided", label, flip)


def _says(decision: ClusterDecision) -> str | None:
    return "rejected" if decision.rejected else decision.label and f"named {decision.label}"


def _claim_relations(
    decisions: Sequence[ClusterDecision], partition: Partition
) -> tuple[NDArray[np.int64], NDArray[np.bool_], list[bool]]:
    """For each relation, the latest decision that holds it (or -1) and the direction that it
    gave; and for each decision, whether it holds any relation at all."""
    owners = np.full(len(partition.keys), -1)
    forward = np.zeros(len(owners), dtype=bool)
    matched = []
    for number, decision in enumerate(decisions):
        ahead, behind = (partition.holding(_keys(s)) for s in (decision.forward, decision.backward))
        owners[ahead] = owners[behind] = number
        forward[ahead], forward[behind] = True, False
        matched.append(len(ahead) + len(behind) > 0)
    return owners, forward, matched


def _heirs(decisions: Sequence[ClusterDecision], partition: Partition) -> dict[int, int]:
    """The one cluster with a decision's signature and types, for the latest such decision."""
    latest = {(d.signature, *d.types): number for number, d in enumerate(decisions)}
    names = [(cluster.name, *cluster.types) for cluster in partition.clusters]
    uses = Counter(names)
    return {latest[n]: i for i, n in enumerate(names) if n in latest and uses[n] == 1}


@lru_cache(maxsize=4096)
def _keys(hexadecimal: str) -> NDArray[np.int64]:
    return np.frombuffer(bytes.fromhex(hexadecimal), dtype=">i8").astype(np.int64)
