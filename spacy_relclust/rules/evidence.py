"""What rules are learned from: candidates, and whatever is known of each."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import NamedTuple, Protocol
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from ..relation import Relation, entities_of
from .index import CandidateIndex
from .tokens import Flags

#: A label, and whether the head comes first in the text.
Fact = tuple[str, bool]
#: A digit, or the makings of an address.
_PERSONAL = re.compile(r"\d|\w@|@\w|://|\w\.\w\w")


class Judged(Protocol):
    """What `Evidence.of` reads. `Run.judged_candidates` yields such objects."""

    @property
    def relation(self) -> Relation: ...
    @property
    def facts(self) -> frozenset[Fact] | None: ...
    @property
    def cluster(self) -> int | None: ...
    @property
    def by_cluster(self) -> bool: ...


class Example(NamedTuple):
    relation: Relation
    #: None if nobody has decided; empty if the mentions are unrelated.
    facts: frozenset[Fact] | None
    cluster: int | None = None
    #: Whether `facts` rests on the verdict of its cluster alone.
    by_cluster: bool = False


@dataclass(frozen=True)
class Evidence:
    """One entry a candidate in each field but `names`, in the order given. It keeps no Doc.

    After new decisions, `dataclasses.replace` its `facts`, `by_cluster` and `clusters`.
    """

    index: CandidateIndex
    facts: list[frozenset[Fact] | None]
    by_cluster: Flags
    #: -1 for a candidate in no cluster.
    clusters: NDArray[np.int64]
    #: From the first mention to the second, with each in [brackets].
    texts: list[str]
    #: A checksum of the candidate's Doc. Those that share one are held out together.
    sources: NDArray[np.int64]
    #: The tagger's score, or 0 where the filter or the tagger rejected the candidate.
    scores: NDArray[np.float32]
    #: Lemmas that no rule may quote.
    names: frozenset[str]

    @cached_property
    def label_counts(self) -> Counter[str]:
        return Counter(label for known in self.facts for label, _ in known or ())

    @classmethod
    def of(cls, examples: Iterable[Judged]) -> "Evidence":
        """Read the examples once, a Doc's together."""
        facts, by_cluster, clusters, texts, sources, scores = [], [], [], [], [], []
        mentioned: set[str] = set()

        def relations() -> Iterator[Relation]:
            for doc, group in groupby(examples, key=lambda example: example.relation.doc):
                text = doc.text
                source = crc32(text.encode())
                mentioned.update(m[0].lower_ for m in entities_of(doc) if len(m) == 1)
                for example in group:
                    relation = example.relation
                    facts.append(example.facts)
                    by_cluster.append(example.by_cluster)
                    clusters.append(-1 if example.cluster is None else example.cluster)
                    texts.append(_bracketed(text, relation))
                    sources.append(source)
                    scores.append(0.0 if relation.rejected_by else relation.score)
                    yield relation

        index = CandidateIndex.of(relations())
        return cls(
            index,
            facts,
            np.array(by_cluster, dtype=bool),
            np.array(clusters, dtype=np.int64),
            texts,
            np.array(sources, dtype=np.int64),
            np.array(scores, dtype=np.float32),
            _names(index, mentioned),
        )


def _bracketed(text: str, relation: Relation) -> str:
    first, second = relation.first, relation.second
    a, b, c, d = first.start_char, first.end_char, second.start_char, second.end_char
    return " ".join(f"[{text[a:b]}]{text[b:c]}[{text[c:d]}]".split())


def _names(index: CandidateIndex, mentioned: set[str]) -> frozenset[str]:
    """Lemmas found mostly in mentions, or only ever capitalised, or like a number or an address."""
    tokens = index.tokens
    lemmas, codes = np.unique(tokens.columns["LEMMA"], return_inverse=True)
    forms, first_seen = np.unique(tokens.columns["ORTH"], return_index=True)
    inside = np.bincount(codes, tokens.columns["ENT_TYPE"] != 0) / np.bincount(codes)
    # "Gov." and "Sen." are capitalised, and name nobody.
    common = {
        code
        for form, code in zip(
            map(tokens.text, forms.tolist()), codes[first_seen].tolist(), strict=True
        )
        if not form[:1].isupper() or form.endswith(".")
    }
    return frozenset(
        lemma
        for code, lemma in enumerate(map(tokens.text, lemmas.tolist()))
        if inside[code] > 0.5
        or (lemma in mentioned and inside[code] > 0.1)
        or code not in common
        or _PERSONAL.search(lemma)
    )
