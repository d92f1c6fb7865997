"""Carries a verdict from decided candidates to the undecided ones that are worded the same.

The filter keeps many true candidates out of clusters. Counted as doubtful, they would outvote the
cluster that a person named, and leave it with no rule.
"""

from collections import Counter, defaultdict
from itertools import pairwise

import numpy as np
from spacy.parts_of_speech import NOUN, VERB

from .evidence import Fact
from .index import CandidateIndex, is_contact
from .table import Amounts

#: This many undecided candidates weigh as one false: two strays in a named cluster do not speak
#: for a wording that is common everywhere else.
_PER_DOUBT = 50
#: Likewise for the same context, which may be a mere "to" and so says less than a path with a verb.
_PER_DOUBT_IN_CONTEXT = 4


def presume(index: CandidateIndex, facts: list[frozenset[Fact] | None]) -> dict[Fact, Amounts]:
    """For each fact and undecided candidate, its chance by its wording, or else 0."""
    chances: dict[Fact, Amounts] = defaultdict(lambda: np.zeros(len(facts), dtype=np.float32))
    if None not in facts:
        return chances
    groups = [(rows, _PER_DOUBT_IN_CONTEXT) for rows in _same_contexts(index)]
    if not is_contact(*index.types[0]):
        groups += [(rows, _PER_DOUBT) for rows in _same_paths(index)]
    for rows, per_doubt in groups:
        undecided = [row for row in rows if facts[row] is None]
        total = len(rows) - len(undecided) + 0.5 + len(undecided) / per_doubt
        for fact, right in Counter(fact for row in rows for fact in facts[row] or ()).items():
            if right > max(1, total / 2):
                chances[fact][undecided] = np.maximum(chances[fact][undecided], right / total)
    return chances


def _same_contexts(index: CandidateIndex) -> list[list[int]]:
    stream = index.stream("between")
    lemmas = index.tokens.columns["LEMMA"][stream.slots]
    groups = defaultdict(list)
    for row, (previous, end) in enumerate(pairwise([-1, *stream.ends.tolist()])):
        groups[lemmas[previous + 1 : end].tobytes()].append(row)
    return [rows for rows in groups.values() if len(rows) > 2]


def _same_paths(index: CandidateIndex) -> list[list[int]]:
    """Groups of rows with the same arcs and words on their paths, a noun or verb among those."""
    stream, columns = index.stream("path"), index.tokens.columns
    assert stream.arcs is not None
    child, up = stream.arcs.T
    arcs = list(zip(columns["DEP"][child].tolist(), up.tolist(), strict=True))
    lemmas = columns["LEMMA"][stream.slots].tolist()
    is_telling = np.isin(columns["POS"], (NOUN, VERB)) & (columns["ENT_TYPE"] == 0)
    telling = is_telling[stream.slots].tolist()
    groups = defaultdict(list)
    for row, (previous, end) in enumerate(pairwise([-1, *stream.ends.tolist()])):
        words = slice(previous + 1, max(previous + 1, end - 1))
        if any(telling[words]):
            groups[(*arcs[previous + 1 : end], *lemmas[words])].append(row)
    return [rows for rows in groups.values() if len(rows) > 2]
