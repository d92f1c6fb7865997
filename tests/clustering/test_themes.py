import pytest

from spacy_relclust.clustering.items import Item
from spacy_relclust.clustering.themes import Theme, themes

RESTS = [
    "for talks on trade and tariffs",
    "to sign a trade deal that cuts tariffs",
    "as the dispute over tariffs hurt trade",
    "after the flood, to meet survivors",
    "where survivors of the flood wait",
    "with aid for flood survivors",
    "on a whim",
]
ITEMS = [Item(("visited",), first="Ada Park", second="Oslo", after=rest) for rest in RESTS]


def test_members_are_grouped_by_the_rest_of_their_sentences():
    assert [(set(theme.keywords), theme.members) for theme in themes(ITEMS)] == [
        ({"flood", "survivors"}, (3, 4, 5)),
        ({"tariffs", "trade"}, (0, 1, 2)),
        (set(), (6,)),
    ]


def test_the_order_of_the_members_does_not_matter():
    for forward, backward in zip(themes(ITEMS), themes(ITEMS[::-1]), strict=True):
        assert forward.keywords == backward.keywords
        assert set(forward.members) == {6 - position for position in backward.members}


@pytest.mark.parametrize("items", [ITEMS[:1], ITEMS[:1] * 3, [Item(("met",))] * 2])
def test_with_nothing_to_compare_there_is_one_theme_without_keywords(items):
    assert themes(items) == [Theme((), tuple(range(len(items))))]


def test_no_members_have_no_themes():
    assert themes([]) == []


def test_stop_words_follow_the_language():
    items = [Item((), before=text) for text in ("Wegen der Flut reiste", "Nach der Flut kam")]
    assert themes(items, lang="de") == [Theme(("flut",), (0, 1))]
