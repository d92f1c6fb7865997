"""The default stages keep a relation however it is worded, and give it once."""

import pytest

from tests.markup import BLANK, marked_doc

CONSTRUCTIONS = {
    "verb": "A founded B.",
    "passive": "B was founded by A.",
    "copula": "A is the chairman of B.",
    "apposition": "A, the chairman of B, resigned.",
    "title before a name": "B chairman A resigned.",
    "possessive": "B's A resigned.",
    "preposition": "They met A of B.",
    "relative clause": "A, who founded B, resigned.",
    "parenthesis": "They met A (B) on Monday.",
    "signature block": "Regards,\nA\nDirector\nB",
}


@pytest.mark.parametrize("text", CONSTRUCTIONS.values(), ids=CONSTRUCTIONS)
def test_the_filter_and_the_tagger_keep_each_construction(english, text):
    markup = text.replace("B", "[Norvik:ORG]").replace("A", "[Ada Park:PERSON]")
    doc = marked_doc(markup, english)
    for factory in "relation_filter", "relation_tagger":
        doc = BLANK.create_pipe(factory)(doc)
    assert [{rel.head.text, rel.tail.text} for rel in doc._.rels] == [{"Ada Park", "Norvik"}]
