"""The `relation_tagger` component."""

from collections.abc import Callable, Iterable, Sequence
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from spacy.language import Language
from spacy.training import Example

from ..errors import RelclustError
from ..pairing import candidates_for
from ..relation import Relation, get_candidates
from .judging import Judge
from .scorer import pair_key

if TYPE_CHECKING:
    from ..tagging.batch import Batch, Case
    from ..tagging.fitting import LabelledDoc
    from ..tagging.weights import Weights

#: `rejected_by` of a candidate that scores under the threshold.
REJECTED = "tagger"
#: `rejected_by` of a reference's pair that has a wrong entity.
ENTITY_ERROR = "entity_error"
#: The score of a candidate that the tagger keeps without judging it.
UNDECIDED = 0.5
MODEL_FILE = "model"


@Language.factory(
    "relation_tagger",
    assigns=["doc._.rels", "doc._.rel_candidates"],
    default_config={
        "preset": None,
        "threshold": None,
        "scorer": {"@scorers": "spacy_relclust.relation_scorer.v1"},
    },
    default_score_weights={"rel_p": 0.0, "rel_r": 0.0, "rel_f": 1.0},
)
def make_relation_tagger(
    nlp: Language,
    name: str,
    preset: Literal["wang2011", "wang2011-untyped"] | None,
    threshold: float | None,
    scorer: Callable[..., dict[str, Any]] | None,
) -> "RelationTagger":
    return RelationTagger(name, preset=preset, threshold=threshold, scorer=scorer)


class RelationTagger(Judge):
    """Scores candidates with a CRF and rejects the unlikely ones.

    preset: the features of Wang et al. 2011, with or without entity types, in place of ours.
    threshold: the lowest score that is kept. None takes the one that comes with the weights.
    """

    def __init__(
        self,
        name: str,
        *,
        preset: str | None,
        threshold: float | None,
        scorer: Callable[..., dict[str, Any]] | None,
    ) -> None:
        self.name = name
        self.features = preset or "default"
        self.scorer = scorer
        self._weights: Weights | None = None
        self._threshold: float | None = None
        self.threshold = threshold

    @property
    def weights(self) -> "Weights":
        """The shipped English weights, until others are trained or loaded."""
        from ..tagging.weights import shipped_weights

        return self._weights or shipped_weights(self.features)

    @weights.setter
    def weights(self, weights: "Weights") -> None:
        self._weights = weights

    @property
    def threshold(self) -> float:
        return self.weights.threshold if self._threshold is None else self._threshold

    @threshold.setter
    def threshold(self, value: float | None) -> None:
        if value is not None and not 0 <= float(value) <= 1:
            raise RelclustError(f"The threshold is a probability from 0 to 1, not {value}.")
        self._threshold = None if value is None else float(value)

    def explain(self, relation: Relation, top: int | None = 10) -> list[tuple[str, float]]:
        """The weightiest features, each with what it adds to the log-odds of the score."""
        from ..tagging.batch import Batch

        others = [
            c
            for c in get_candidates(relation.doc)
            if c.rejected_by in (None, REJECTED) and pair_key(c) != pair_key(relation)
        ]
        return self.weights.explain(Batch([(relation.doc, [relation, *others])]), 0)[:top]

    def judge_many(self, cases: Sequence["Case"]) -> list[list[Relation]]:
        lang = self.weights.lang
        for doc, _ in cases:
            if doc.lang_ != lang:
                raise RelclustError(
                    f"The weights of {self.name} are for the language {lang!r}, and this text is "
                    f"in {doc.lang_!r}. Train a tagger for it with 'relclust train', or use "
                    "'relation_filter' alone."
                )
        return super().judge_many(cases)

    def _judge_batch(self, batch: "Batch") -> list[Relation]:
        threshold = self.threshold
        judged = []
        for c, (score, marks) in zip(
            batch.candidates, self.weights.tag(batch, threshold), strict=True
        ):
            if score is None:
                score, rejected_by = UNDECIDED, None
            else:
                rejected_by = None if score >= threshold else REJECTED
            judged.append(
                Relation(c.head, c.tail, c.label, score, rejected_by, c.rule, c.status, marks)
            )
        return judged

    def fit(self, labelled: Iterable["LabelledDoc"], *, from_scratch: bool = False) -> None:
        """Train. In English our features build on the shipped weights, unless `from_scratch`."""
        from ..tagging.fitting import fit_weights
        from ..tagging.weights import shipped_weights

        builds_on = self.features == "default" and not from_scratch
        prior = shipped_weights(self.features) if builds_on else None
        self.weights = fit_weights(labelled, self.features, prior)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        data: Callable[[Language], Iterable[Example]] | None = None,
        from_scratch: bool = False,
    ) -> None:
        """Train on `data` if it is given, else on the examples. A CRF is fitted all at once.

        A pair is related if the reference has it in `doc._.rels`.
        """
        from ..tagging.fitting import LabelledDoc, Truth

        examples = list(data(nlp) if data and nlp else get_examples())
        if not data and [example.text.strip() for example in examples] == ["x y z"]:
            return  # spaCy's stand-in, when a pipeline is initialized without examples
        docs: Iterable[Any] = (example.predicted.copy() for example in examples)
        # spaCy hands over Docs that are only tokenized, and has sourced components disabled.
        switched_off = set(nlp.config["nlp"]["disabled"]) if nlp else set()
        for name, component in takewhile(lambda c: c[1] is not self, nlp.components if nlp else ()):
            if name not in switched_off:
                docs = component.pipe(docs) if hasattr(component, "pipe") else map(component, docs)
        answers = {None: Truth.RELATED, ENTITY_ERROR: Truth.ENTITY_ERROR}
        labelled = []
        for example, doc in zip(examples, docs, strict=True):
            gold = {
                pair_key(c): answers.get(c.rejected_by, Truth.UNRELATED)
                for c in get_candidates(example.reference)
            }
            pending = [c for c in candidates_for(doc) if c.rejected_by is None]
            truth = [gold.get(pair_key(c), Truth.UNRELATED) for c in pending]
            labelled.append(LabelledDoc(doc, pending, truth))
        self.fit(labelled, from_scratch=from_scratch)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return self.weights.to_bytes()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "RelationTagger":
        from ..tagging.weights import Weights

        self.weights = Weights.from_bytes(data, f"The model of {self.name}")
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        from ..files import replacing

        with replacing(Path(path) / MODEL_FILE) as scratch:
            scratch.write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "RelationTagger":
        from ..tagging.weights import Weights

        file = Path(path) / MODEL_FILE
        if not file.is_file():
            raise RelclustError(f"{file} is missing. Restore it or train the tagger again.")
        self.weights = Weights.from_bytes(file.read_bytes(), str(file))
        return self
