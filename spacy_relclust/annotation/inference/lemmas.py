"""spaCy's rule lemmatizer, with each lemma remembered."""

from collections.abc import Sequence
from copy import copy

import numpy as np
from spacy.lookups import Lookups
from spacy.pipeline import Lemmatizer
from spacy.tokens import Doc


class RememberedLemmas:
    """The lemmatizer's own cache has the same key, but the commonest words never reach it."""

    def __init__(self, lemmatizer: Lemmatizer) -> None:
        self._lemmatizer = copy(lemmatizer)
        self._lemmatizer.lookups = lookups = Lookups()
        for name in lemmatizer.lookups.tables:
            table = lemmatizer.lookups.get_table(name)
            if name == "lemma_index":
                # spaCy searches these lists of up to 55,000 words from end to end.
                lookups.add_table(name, {pos: frozenset(words) for pos, words in table.items()})
            else:
                lookups.set_table(name, table)
        self._known: dict[tuple[int, int, int], int] = {}

    def __call__(self, docs: Sequence[Doc]) -> Sequence[Doc]:
        lemmatizer, known = self._lemmatizer, self._known
        for doc in docs:
            lemmas = doc.to_array("LEMMA").tolist()
            for i, kind in enumerate(map(tuple, doc.to_array(["ORTH", "POS", "MORPH"]).tolist())):
                if lemmatizer.overwrite or not lemmas[i]:
                    if kind not in known:
                        known[kind] = doc.vocab.strings.add(lemmatizer.rule_lemmatize(doc[i])[0])
                    lemmas[i] = known[kind]
            doc.from_array(["LEMMA"], np.array(lemmas, np.uint64))  # type: ignore[arg-type]
        return docs
