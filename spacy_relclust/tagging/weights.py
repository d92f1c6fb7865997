"""A trained tagger: scoring, explaining, and its file."""

from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple
from zlib import crc32

import numpy as np
import srsly

from ..errors import RelclustError
from ..pairing import GIVEN_ENTITIES
from . import rivals
from .batch import Array, Batch, is_parsed
from .crf import Crf, probability
from .features import Features, Sequences
from .lexicon import DATA
from .scope import special_kinds

#: Weights fit only the features that they were trained on. To change a feature, give it a new
#: name, so that stored weights keep theirs.
VERSION = 1
_MAGIC = b"relclust-tagger"
Marks = tuple[tuple[int, int], ...]


class Scorer(NamedTuple):
    """The weights for one feature set."""

    #: Whether two sound mentions are related.
    pairs: Crf
    #: Whether a mention is sound. None if training marked no entity errors.
    mentions: Crf | None = None
    #: The second look: a shift, a factor for the CRF's log-odds, and one for each kind of rival.
    rivalry: tuple[float, ...] = ()


@dataclass(frozen=True)
class Weights:
    lang: str
    threshold: float
    #: By feature set.
    scorers: dict[str, Scorer] = field(repr=False)
    #: The special kinds of pair that training did not show.
    untaught: tuple[str, ...]
    #: The labels whose recogniser's errors training showed.
    doubted: tuple[str, ...]
    #: Whether the features include names, which the shipped weights never do.
    tailored: bool

    def tag(self, batch: Batch, threshold: float) -> list[tuple[float | None, Marks | None]]:
        """Each candidate's probability and its REL tokens, or None where it cannot be judged."""
        scorer, features = self._prepare(batch)
        sequences = features.pairs(tailored=self.tailored)
        log_odds = scorer.pairs.log_odds(sequences)
        if scorer.rivalry:
            log_odds = _second_look(batch, scorer, log_odds).sum(axis=1)
        sound = self._soundness(scorer, features)
        scores = probability(log_odds) * sound[batch.first] * sound[batch.second]
        marks = _marks(batch, sequences, scores >= threshold)
        results = zip(scores.tolist(), marks, self._is_untaught(batch).tolist(), strict=True)
        return [(None, None) if unknown else (score, found) for score, found, unknown in results]

    def explain(self, batch: Batch, number: int) -> list[tuple[str, float]]:
        """The parts of one candidate's log-odds, weightiest first."""
        for kind, mask in special_kinds(batch).items():
            if kind in self.untaught and mask[number]:
                return [(f"not judged: training showed no pairs of the kind {kind!r}", 0.0)]
        scorer, features = self._prepare(batch)
        sequences = features.pairs(tailored=self.tailored)
        parts = scorer.pairs.explain(sequences, number)
        if scorer.rivalry:
            shift, _, *terms = _second_look(batch, scorer, scorer.pairs.log_odds(sequences))[number]
            parts = {name: weight * scorer.rivalry[1] for name, weight in parts.items()}
            parts["base rate"] += shift
            parts |= dict(zip(rivals.NAMES, terms, strict=True))
        sound = self._soundness(scorer, features)
        for side, mention in (("first", batch.first), ("second", batch.second)):
            # A factor on the probability, restated as a change in log-odds.
            chance, before = sound[mention[number]], sum(parts.values())
            change = np.log(chance) - np.log1p((1 - chance) * np.exp(before))
            parts[f"the {side} mention is an entity error with probability {1 - chance:.2f}"] = (
                change
            )
        found = [(name, float(weight)) for name, weight in parts.items() if weight]
        return sorted(found, key=lambda part: -abs(part[1]))

    def _prepare(self, batch: Batch) -> tuple[Scorer, Features]:
        name = next(n for n in self.scorers if n != "syntax" or is_parsed(batch.docs[0]))
        return self.scorers[name], Features(batch, name)

    def _is_untaught(self, batch: Batch) -> Array:
        kinds = special_kinds(batch)
        return np.any([np.zeros(len(batch), bool), *(kinds[k] for k in self.untaught)], axis=0)

    def _soundness(self, scorer: Scorer, features: Features) -> Array:
        """For each mention, the probability that it is no entity error.

        Only a trained recogniser's entities are doubted: not those that came with a record, from a
        pattern with an id, or from a pipeline without any trained tagger.
        """
        batch = features.batch
        given = np.array(
            [GIVEN_ENTITIES in d.spans or not d.has_annotation("TAG") for d in batch.docs]
        )
        trusted = given[np.searchsorted(batch.doc_starts, batch.start, side="right") - 1]
        trusted |= batch.tokens["ENT_ID"][batch.start] != 0
        doubted = np.array([label in self.doubted for label in batch.labels])[batch.label]
        chosen = np.flatnonzero(doubted & ~trusted)
        sound = np.ones(len(batch.start))
        if scorer.mentions and len(chosen):
            sound[chosen] = probability(scorer.mentions.log_odds(features.mentions(chosen)))
        return sound

    def to_bytes(self) -> bytes:
        scorers = {
            name: (*(crf and crf.to_model().to_bytes() for crf in (s.pairs, s.mentions)), s.rivalry)
            for name, s in self.scorers.items()
        }
        body = srsly.msgpack_dumps(
            (self.lang, self.threshold, scorers, self.untaught, self.doubted, self.tailored)
        )
        return _header(body) + b"\n" + body

    @classmethod
    def from_bytes(cls, data: bytes, origin: str) -> "Weights":
        """`origin` starts every error message."""
        header, _, body = data.partition(b"\n")
        magic, version = [*header.split(b" "), b""][:2]
        if magic == _MAGIC and version.isdigit() and version != b"%d" % VERSION:
            raise RelclustError(
                f"{origin} has format {version.decode()}, and this spacy-relclust reads "
                f"{VERSION}. Upgrade spacy-relclust."
            )
        if header != _header(body):
            raise RelclustError(f"{origin} is truncated or corrupt. Restore it or train it again.")
        lang, threshold, stored, untaught, doubted, tailored = srsly.msgpack_loads(body)
        scorers = {
            name: Scorer(Crf.from_bytes(pairs), mentions and Crf.from_bytes(mentions), tuple(rest))
            for name, (pairs, mentions, rest) in stored.items()
        }
        return cls(lang, threshold, scorers, tuple(untaught), tuple(doubted), tailored)


@cache
def shipped_weights(features: str) -> Weights:
    path = DATA / f"{features}.crf"
    return Weights.from_bytes(path.read_bytes(), str(path))


def _header(body: bytes) -> bytes:
    return b"%s %d %d" % (_MAGIC, VERSION, crc32(body))


def _second_look(batch: Batch, scorer: Scorer, log_odds: Array) -> Array:
    """For each candidate, the terms of its final log-odds."""
    others = rivals.rivalry(batch, probability(log_odds))
    return np.column_stack((np.ones(len(batch)), log_odds, others)) * scorer.rivalry


def _marks(batch: Batch, sequences: Sequences, related: Array) -> list[Marks]:
    """The items' tokens. Where only the link is REL, as in an apposition, the whole context."""
    bare = np.flatnonzero(related & (batch.right > batch.left))
    bare = bare[np.bincount(sequences.owner, minlength=len(batch))[bare] == 0]
    tagged = related[sequences.owner]
    owner = np.concatenate((sequences.owner[tagged], bare))
    first = np.concatenate((sequences.token[tagged], batch.left[bare]))
    last = np.concatenate((sequences.token[tagged], batch.right[bare] - 1))
    offset, length = (batch.tokens[name].view(np.int64) for name in ("IDX", "LENGTH"))
    origin = offset[batch.start[batch.first[owner]]]
    stretches = np.stack((owner, offset[first] - origin, offset[last] + length[last] - origin), 1)
    marks: list[Marks] = [()] * len(batch)
    for candidate, start, end in stretches.tolist():
        marks[candidate] += ((start, end),)
    return marks
