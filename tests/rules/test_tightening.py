import numpy as np
import pytest

from spacy_relclust.rules.clues import Clue
from spacy_relclust.rules.table import ClueTable, Conjunction
from spacy_relclust.rules.tightening import tighten


@pytest.mark.parametrize(
    ("word", "undecided", "is_kept"), [("into", 30, False), ("into", 3, True), ("merge", 30, True)]
)
def test_a_preposition_alone_does_not_speak_for_many_undecided_rows(word, undecided, is_kept):
    truth = np.array([1] * 10 + [0.7] * undecided, dtype=np.float32)
    clue = Clue("path", [{"OP": "*"}, {"LEMMA": word}, {"DOWN": "pobj"}], 3, word == "merge")
    table = ClueTable([clue], np.ones((1, len(truth)), dtype=bool))
    rule = Conjunction(frozenset({0}))
    assert tighten(table, rule, truth, np.ones_like(truth)) == [rule] * is_kept
