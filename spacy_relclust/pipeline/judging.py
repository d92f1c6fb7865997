"""What the filter and the tagger share: both pass judgement on candidates, a batch at a time."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING

from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.util import minibatch

from ..pairing import candidates_for
from ..relation import Relation, set_candidates

if TYPE_CHECKING:
    from ..tagging.batch import Batch, Case


class Judge(Pipe):
    """A candidate that an earlier stage rejected passes through unchanged."""

    def __call__(self, doc: Doc) -> Doc:
        return self._annotate([doc])[0]

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for docs in minibatch(stream, batch_size):
            try:
                yield from self._annotate(docs)
            except ValueError:
                # One at a time, so that the pipeline's error handler gets only the Doc at fault.
                yield from super().pipe(docs)

    def judge(self, doc: Doc, candidates: Sequence[Relation]) -> list[Relation]:
        """The candidates with this stage's verdicts, in order. The Doc is left unchanged."""
        return self.judge_many([(doc, candidates)])[0]

    def judge_many(self, cases: Sequence["Case"]) -> list[list[Relation]]:
        """`judge` for several Docs at once, which is faster."""
        from ..tagging.batch import batches

        pending = [(doc, [c for c in found if c.rejected_by is None]) for doc, found in cases]
        judged = chain.from_iterable(map(self._judge_batch, batches(pending)))
        return [[c if c.rejected_by else next(judged) for c in found] for _, found in cases]

    def _annotate(self, docs: list[Doc]) -> list[Doc]:
        cases = [(doc, candidates_for(doc)) for doc in docs]
        for (doc, before), after in zip(cases, self.judge_many(cases), strict=True):
            if any(old is not new for old, new in zip(before, after, strict=True)):
                set_candidates(doc, after)
        return docs

    def _judge_batch(self, batch: "Batch") -> list[Relation]:
        raise NotImplementedError
