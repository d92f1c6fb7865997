from xml.etree import ElementTree

from spacy_relclust.formats.display import render
from spacy_relclust.relation import Relation, set_candidates
from tests.markup import marked_doc


def figures(html):
    return ElementTree.fromstring(f"<body>{html}</body>").findall(".//{*}svg")


def texts(figure):
    return [element.text for element in figure.findall(".//{*}text")]


def test_one_figure_a_sentence_with_the_arrow_at_the_tail():
    doc = marked_doc(
        "[Norvik:ORG] was founded by [Ada:PERSON]. It grew. [Tom:PERSON] left [Oslo:GPE]."
    )
    norvik, ada, tom, oslo = doc.ents
    founded = Relation(ada, norvik, "founder_of", status="possible")
    set_candidates(doc, [founded, Relation(tom, oslo, rejected_by="tagger")])
    (figure,) = figures(render(doc)._repr_html_())
    assert {"Norvik", "was founded by", "PERSON", "founder_of (possible)"} <= set(texts(figure))
    box, tip = figure.find("{*}rect"), figure.findall(".//{*}path")[-1].get("d")
    assert 0 < float(tip[1:].split(",")[0]) - float(box.get("x")) < float(box.get("width"))
    assert "rejected by tagger" in texts(figures(render([doc], rejected=True))[1])


def test_users_text_stays_text():
    doc = marked_doc("[Ada:PERSON] <script>&amp; [Norvik:ORG]")
    set_candidates(doc, [Relation(*doc.ents, "<i>", rule="</title><b>")])
    (figure,) = figures(render(doc))
    assert {"<script>&amp;", "<i>"} <= set(texts(figure))


def test_nested_mentions_and_a_long_context():
    doc = marked_doc(f"[Bank of Oslo:ORG] {'very ' * 100}[Ada:PERSON]")
    set_candidates(doc, [Relation(doc.ents[0], doc[2:3]), Relation(*doc.ents)])
    (figure,) = figures(render(doc))
    assert texts(figure).count("related") == 2
    assert float(figure.get("width")) < 900


def test_an_empty_view_says_why():
    doc = marked_doc("Nothing here.")
    assert "Add relation_filter" in render(doc)
    set_candidates(doc, [])
    assert "No relations" in render(doc)
