"""The candidates of one draft: the pairs that its record lists, or those that are found."""

from collections import Counter

import numpy as np

from ..pairing import CONTACT_LABELS, GIVEN_ENTITIES, Pairing
from ..relation import PairingNote, Relation
from .drafts import Draft
from .sentences import Boundaries, Boundary

#: A parser chops a long list of names into "sentences", each just short enough to pair. A line
#: with no full stop and more entities than this is such a list.
MAX_LIST = 500


def listed_candidates(draft: Draft, *, directed: bool) -> tuple[list[Relation], PairingNote]:
    """Head and tail as the record lists them if `directed`, else in text order."""
    candidates = {}
    for pair in draft.record.relations:
        if pair.head in draft.given and pair.tail in draft.given:
            candidate = Relation(draft.given[pair.head], draft.given[pair.tail])
            if not directed:
                candidate = Relation(candidate.first, candidate.second)
            key = [(span.start, span.end, span.label) for span in (candidate.head, candidate.tail)]
            candidates[tuple(key)] = candidate
    return _owned(draft, list(candidates.values())), PairingNote(GIVEN_ENTITIES)


def find_candidates(
    draft: Draft, pairing: Pairing, boundaries: Boundaries
) -> tuple[list[Relation], PairingNote]:
    """What `pairing` finds, less the pairs in long lists. Those lists are counted as problems."""
    candidates, note = pairing.find(draft.doc)
    if note.crowded_sentences:
        draft.result.problems[_crowded(pairing.max_entities)] += note.crowded_sentences
    limit = max(MAX_LIST, pairing.max_entities)
    if pairing.window is None and 2 * len(candidates) > limit:
        mentions = {span.start for pair in candidates for span in (pair.head, pair.tail)}
        if len(mentions) > limit:
            line_of = np.cumsum(boundaries.in_doc(draft.doc, draft.text.string) >= Boundary.LINE)
            sizes = Counter(line_of[list(mentions)].tolist())
            crowded = {line for line, size in sizes.items() if size > limit}
            draft.result.problems.update([_crowded(limit)] * len(crowded))
            candidates = [
                pair
                for pair in candidates
                if line_of[pair.head.start] not in crowded
                or CONTACT_LABELS & {pair.head.label_.upper(), pair.tail.label_.upper()}
            ]
    return _owned(draft, candidates), note


def _crowded(limit: int) -> str:
    return f"sentences with over {limit} entities skipped"


def _owned(draft: Draft, candidates: list[Relation]) -> list[Relation]:
    source = draft.text.source
    if not candidates or source[-1] < draft.owned_until:
        return candidates
    return [pair for pair in candidates if source[pair.first.start_char] < draft.owned_until]
