import pytest

from spacy_relclust import Relation
from spacy_relclust.clustering.items import items_of
from spacy_relclust.clustering.signature_names import name_of
from spacy_relclust.clustering.signature_wording import split_wording
from tests.markup import marked_doc


@pytest.mark.parametrize(
    ("markup", "pair", "expected"),
    [
        ("She was [treasurer:POSITION] from 2001 to 2003 of [Norvik:ORG].", (0, 1), "… of"),
        ("She was [head:POSITION] of freight and fuel at [Norvik:ORG].", (0, 1), "… at"),
        ("She is [head:POSITION] of [Freight:ORG] at [Norvik:ORG].", (0, 1), "X … Y at ORG"),
        ("She is [head:POSITION] of [Freight:ORG] at [Norvik:ORG].", (0, 2), "of ORG at"),
        ("A [trustee:POSITION] of [Ixa:ORG] until 2003 and [Telmo:ORG].", (0, 2), "of ORG … and"),
        (
            "She is [head:POSITION] of [Ixa:ORG] and was [dean:POSITION] at [Telmo:ORG].",
            (0, 3),
            "X of ORG … POSITION … Y",
        ),
        (
            "She left [Ixa Inc.:ORG] and served as [treasurer:POSITION] of [Telmo Inc.:ORG] later.",
            (0, 1),
            "X … Y of ORG",
        ),
        (
            "She left [Ixa Inc.:ORG] after serving as [treasurer:POSITION] of [Ixa:ORG].",
            (0, 1),
            "X … Y of X",
        ),
        ("She spent years with [Ixa:ORG], lately as [treasurer:POSITION].", (0, 1), "at X … as Y"),
        ("At [Ixa:ORG], her roles grew, including [treasurer:POSITION].", (0, 1), "at X … as Y"),
        ("Before joining [Ixa:ORG], she worked as [editor:POSITION].", (0, 1), "before X … Y"),
        ("She is [dean:POSITION] of [Ixa:ORG] (formerly [Telmo:ORG]).", (0, 2), "of ORG alias"),
        (
            "She was [dean:POSITION] of [Ixa:ORG] until its sale to [Telmo:ORG].",
            (0, 2),
            "X of ORG … Y",
        ),
        (
            "She was [dean:POSITION] of [Ixa:ORG], later as [provost:POSITION].",
            (1, 2),
            "of X … as Y",
        ),
        ("She left [Ixa:ORG], where she served as [editor:POSITION].", (0, 1), "where X … as Y"),
        ("Before joining [Ixa:ORG] as [editor:POSITION], she taught.", (0, 1), "joined X … as Y"),
        ("She left [Ixa Oil:ORG] to be [head:POSITION] of [Ixa Gas:ORG].", (0, 1), "X … Y of ORG"),
        ("She was [Ixa:ORG]'s [treasurer:POSITION].", (0, 1), "'s"),
        ("Years at [Ixa:ORG] • Skill as [treasurer:POSITION]", (0, 1), "… • …"),
    ],
)
def test_a_post_is_worded_by_whose_it_is(english, markup, pair, expected):
    mentions = marked_doc(markup, english).ents
    (item,) = items_of([Relation(*(mentions[i] for i in pair))])
    assert name_of(list(split_wording(item.wording)[0])) == expected
