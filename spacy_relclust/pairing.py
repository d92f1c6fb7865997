"""Which entity mentions become candidates."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from spacy.tokens import Doc, Span

from .errors import RelclustError
from .relation import PairingNote, Relation, get_candidates, pairing_note, set_candidates

#: The span group for entities that came with a record. They may overlap, and all types pair.
GIVEN_ENTITIES = "rel_entities"
NUMERIC_LABELS = frozenset({"CARDINAL", "DATE", "MONEY", "ORDINAL", "PERCENT", "QUANTITY", "TIME"})
#: These sit in signature blocks, where sentence boundaries mean nothing.
CONTACT_LABELS = frozenset({"PHONE", "EMAIL"})
CONTACT_WINDOW = 40
ANY_LABEL = "*"


@dataclass(frozen=True)
class Pairing:
    """Settings for making candidates.

    pairs: type pairs such as "PERSON:ORG" or "PERSON:*", in either order and any letter case.
        Empty means all types but numbers, amounts, dates and times.
    window: the most tokens between two mentions, across sentences. None means one sentence.
    spans_key: a span group to use in place of `doc.ents`.
    max_entities: a sentence with more wanted mentions is a list. It is skipped and counted.
    """

    pairs: tuple[str, ...] = ()
    window: int | None = None
    spans_key: str | None = None
    max_entities: int = 100

    def __post_init__(self) -> None:
        object.__setattr__(self, "pairs", parse_pairs(self.pairs))
        if self.window is not None:
            object.__setattr__(self, "window", int(self.window))
            if self.window < 0:
                raise RelclustError(f"The window counts tokens, so it cannot be {self.window}.")
        object.__setattr__(self, "max_entities", int(self.max_entities))

    @property
    def labels(self) -> frozenset[str]:
        """The labels that `pairs` names, in upper case."""
        return frozenset(label for pair in self.pairs for label in pair.split(":")) - {ANY_LABEL}

    def allows(self, first: str, second: str, *, given: bool = False) -> bool:
        """Whether mentions with these labels pair."""
        return _allows(self.pairs, first, second, given)

    def __call__(self, doc: Doc) -> list[Relation]:
        """Make the Doc's candidates and store them on it, replacing any that it had."""
        candidates, note = self.find(doc)
        set_candidates(doc, candidates, note)
        return candidates

    def find(self, doc: Doc) -> tuple[list[Relation], PairingNote]:
        """The candidates in text order. The Doc is left unchanged."""
        key = self.spans_key or (GIVEN_ENTITIES if GIVEN_ENTITIES in doc.spans else None)
        given = key == GIVEN_ENTITIES
        mentions = _mentions(doc, key)
        present = {label for _, _, label, _ in mentions}
        wanted = {a for a in present if any(self.allows(a, b, given=given) for b in present)}
        mentions = [mention for mention in mentions if mention[2] in wanted]
        if len(mentions) < 2:
            return [], PairingNote(key)

        contacts = {label for label in wanted if label.upper() in CONTACT_LABELS}
        reach = self.window if self.window is not None else CONTACT_WINDOW if contacts else -1
        sentences: list[int] = []
        crowded: set[int] = set()
        ordinary = wanted - contacts
        if self.window is None and any(
            self.allows(a, b, given=given) for a in ordinary for b in ordinary
        ):
            starts = _sentence_starts(doc)
            sentences = [bisect_right(starts, start) for start, _, _, _ in mentions]
            crowded = {s for s, count in Counter(sentences).items() if count > self.max_entities}

        candidates = []
        for i, (_, first_end, first_label, first) in enumerate(mentions):
            by_sentence = bool(sentences) and sentences[i] not in crowded
            for j in range(i + 1, len(mentions)):
                second_start, _, second_label, second = mentions[j]
                together = by_sentence and sentences[i] == sentences[j]
                near = second_start - first_end <= reach
                if not together and not near:
                    break
                by_window = self.window is not None or not contacts.isdisjoint(
                    (first_label, second_label)
                )
                if (
                    (near if by_window else together)
                    and second_start >= first_end
                    and self.allows(first_label, second_label, given=given)
                ):
                    candidates.append(Relation(first, second))
        return candidates, PairingNote(key, len(crowded))


def candidates_for(doc: Doc, pairing: Pairing | None = None) -> list[Relation]:
    """The Doc's candidates, made now if no earlier component has looked for any."""
    if pairing_note(doc) is None:
        return (pairing or Pairing())(doc)
    return get_candidates(doc)


def parse_pairs(pairs: str | Iterable[str]) -> tuple[str, ...]:
    """Type pairs in one spelling. One string may hold several, with commas between."""
    parsed = set()
    for pair in ",".join([pairs] if isinstance(pairs, str) else pairs).split(","):
        labels = [label.strip().upper() for label in pair.split(":")]
        if labels == [""]:
            continue
        if len(labels) != 2 or not all(labels):
            raise RelclustError(f"{pair!r} is not a pair of entity types. Write it as PERSON:ORG.")
        parsed.add(":".join(labels))
    return tuple(sorted(parsed))


@lru_cache(maxsize=4096)
def _allows(pairs: tuple[str, ...], first: str, second: str, given: bool) -> bool:
    first, second = first.upper(), second.upper()
    if not pairs:
        return given or NUMERIC_LABELS.isdisjoint((first, second))

    def fits(wanted: str, label: str) -> bool:
        return wanted == label or (wanted == ANY_LABEL and (given or label not in NUMERIC_LABELS))

    return any(
        (fits(a, first) and fits(b, second)) or (fits(a, second) and fits(b, first))
        for a, b in (pair.split(":") for pair in pairs)
    )


def _mentions(doc: Doc, spans_key: str | None) -> list[tuple[int, int, str, Span]]:
    spans: Iterable[Span]
    if spans_key is None:
        if len(doc) and not doc.has_annotation("ENT_IOB"):
            raise RelclustError(
                "Relations need entities, and this Doc has none marked. Add 'ner', "
                "'entity_ruler' or 'relation_entities' before the relation components."
            )
        spans = doc.ents
    elif spans_key in doc.spans:
        spans = doc.spans[spans_key]
    else:
        raise RelclustError(
            f"The Doc has no span group {spans_key!r}; it has {list(doc.spans)}. Add a "
            "'span_ruler' or 'spancat' that writes it, or correct spans_key."
        )
    unique = {(span.start, span.end, span.label_): span for span in spans}
    return [(*key, unique[key]) for key in sorted(unique)]


def _sentence_starts(doc: Doc) -> Sequence[int]:
    if not doc.has_annotation("SENT_START"):
        raise RelclustError(
            "Pairing entities within a sentence needs sentence boundaries. Add 'sentencizer', "
            "'senter' or 'parser' before the relation components, or set a window."
        )
    return np.flatnonzero(doc.to_array("SENT_START") == 1).tolist()
