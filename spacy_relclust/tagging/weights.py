"""A trained tagger: scoring, explaining, and its file."""

from dataclasses import asdict, dataclass
from functools import cache
from zlib import crc32

import numpy as np
import srsly
from thinc.api import Model

from ..errors import RelclustError
from .batch import Array, Batch, is_parsed
from .crf import build_crf, feature_weights, transition_log_odds
from .features import Sequences, make_sequences
from .lexicon import DATA
from .scope import Scope

#: Weights fit only the features that they were trained on: raise this when those change.
VERSION = 1
_MAGIC = b"relclust-tagger"
Marks = tuple[tuple[int, int], ...]


@dataclass(frozen=True)
class Weights:
    lang: str
    #: A key of `FEATURES`.
    features: str
    #: By feature set.
    crfs: dict[str, Model[Sequences, Array]]
    scope: Scope
    threshold: float

    def tag(self, batch: Batch, threshold: float) -> list[tuple[float | None, Marks | None]]:
        """Each candidate's probability and its REL tokens, or None where it is out of scope."""
        crf, sequences = self._prepare(batch)
        scores = np.exp(-np.logaddexp(0, -crf.predict(sequences)))
        marks = _marks(batch, sequences, scores >= threshold)
        results = zip(scores.tolist(), marks, self.scope.covers(batch).tolist(), strict=True)
        return [(score, found) if covered else (None, None) for score, found, covered in results]

    def explain(self, batch: Batch) -> list[tuple[str, float]]:
        """What makes up the log-odds of the batch's one candidate, weightiest first."""
        crf, sequences = self._prepare(batch)
        parts = {"base rate": float(transition_log_odds(crf, sequences.lengths)[0])}
        for block in sequences.blocks:
            weights = feature_weights(crf, block.ids(), block.item)
            for template, row in np.argwhere(weights).tolist():
                name = block.describe(template, row)
                parts[name] = parts.get(name, 0.0) + float(weights[template, row])
        return sorted(parts.items(), key=lambda part: -abs(part[1]))

    def _prepare(self, batch: Batch) -> tuple[Model[Sequences, Array], Sequences]:
        name = next(n for n in self.crfs if n != "syntax" or is_parsed(batch.docs[0]))
        return self.crfs[name], make_sequences(self.scope.familiar(batch), name)

    def to_bytes(self) -> bytes:
        crfs = {name: crf.to_bytes() for name, crf in self.crfs.items()}
        body = srsly.msgpack_dumps(vars(self) | {"crfs": crfs, "scope": asdict(self.scope)})
        return b"%s %d %d\n%s" % (_MAGIC, VERSION, crc32(body), body)

    @classmethod
    def from_bytes(cls, data: bytes, origin: str = "The tagger's model") -> "Weights":
        header, _, body = data.partition(b"\n")
        magic, version = [*header.split(b" "), b""][:2]
        if magic == _MAGIC and version.isdigit() and version != b"%d" % VERSION:
            raise RelclustError(
                f"{origin} has format {version.decode()}, and this spacy-relclust reads "
                f"{VERSION}. Upgrade spacy-relclust, or train the tagger again."
            )
        if header != b"%s %d %d" % (_MAGIC, VERSION, crc32(body)):
            raise RelclustError(f"{origin} is truncated or corrupt. Restore it or train it again.")
        fields = srsly.msgpack_loads(body)
        crfs = {name: build_crf().from_bytes(crf) for name, crf in fields["crfs"].items()}
        scope = Scope(**{name: tuple(values) for name, values in fields["scope"].items()})
        return cls(**fields | {"crfs": crfs, "scope": scope})


@cache
def shipped_weights(features: str) -> Weights:
    path = DATA / f"{features}.crf"
    return Weights.from_bytes(path.read_bytes(), str(path))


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
