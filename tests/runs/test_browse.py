import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_relclust import Settings, discover
from spacy_relclust.errors import RelclustError
from spacy_relclust.record import Record
from spacy_relclust.runs import browse
from spacy_relclust.runs.browse import Browser
from spacy_relclust.runs.search import Query
from tests.explorer.corpus import OTHERS, documents, make_run
from tests.markup import marked_record


@pytest.fixture
def browser(tmp_path):
    return Browser(make_run(tmp_path))


@pytest.fixture(scope="module")
def unchanged(tmp_path_factory):
    return Browser(make_run(tmp_path_factory.mktemp("browse")))


def only(browser, **fields):
    (member,) = browser.search(Query(**fields)).members
    return member


def test_pages_hold_each_member_once(unchanged):
    pages = [unchanged.members(0, offset=offset) for offset in (0, 25, 50, 75)]
    assert [(page.total, len(page.members)) for page in pages] == [(70, n) for n in (25, 25, 20, 0)]
    assert len({member.candidate_id for page in pages for member in page.members}) == 70
    assert unchanged.members(-1).total == 3
    assert unchanged.members(0, signature="founded").total == 70
    assert unchanged.members(0, signature="sued").total == 0


@pytest.mark.parametrize(
    ("fields", "total"),
    [
        ({}, 129),
        ({"between": "FOUNDED"}, 70),
        ({"between": "was sta"}, 30),
        ({"between": "started was"}, 0),
        ({"head": "emile"}, 1),
        ({"tail": "emile"}, 0),
        ({"head_type": "ORG"}, 30),
        ({"tail_type": "PERSON", "between": "sued"}, 0),
        ({"before": "then", "after": "twice", "tail": "Norvik"}, 1),
        ({"between": '(NOT "near" OR far*)'}, 1),
        ({"between": "sued OR advises"}, 0),
        ({"between": "*"}, 1),
        ({"between": "%"}, 0),
    ],
)
def test_search_by_field(unchanged, fields, total):
    assert unchanged.search(Query(**fields)).total == total


@given(st.text() | st.text("\"*()^:-+{}\0 'aNOT"))
def test_nothing_typed_is_search_syntax(unchanged, text):
    assert unchanged.search(Query(between="sued", head=text, after=text)).total <= 20


def test_search_follows_the_direction_that_was_decided(browser):
    browser.run.decide(1, name="founder_of", flip=True)
    page = browser.search(Query(head="Bo Park", head_type="PERSON"))
    assert page.clusters == [(0, 16)]
    page = browser.search(Query(head="Ada Lind"))
    assert page.clusters == [(0, 16), (1, 14), (2, 4)]
    assert {member.head for member in page.members} == {"Ada Lind"}
    browser.amend(only(browser, head="emile").candidate_id, head_first=False)
    assert only(browser, tail="emile").head == "Norvik"


def test_search_follows_a_new_discover(browser, tmp_path):
    assert browser.search(Query(head_type="ORG")).total == 30
    make_run(tmp_path, documents()[:80])
    assert browser.search(Query(head_type="ORG")).total == 10


def test_what_a_stage_rejected_can_be_brought_back(browser):
    page = browser.rejected("list_items")
    assert (page.total, page.members[0].marked) == (1, "[Norvik] and [Tarmark] grew.")
    browser.amend(page.members[0].candidate_id, verdict="true")
    assert [member.rejected_by for member in browser.marked().members] == [None]


def test_source_counts_characters_and_lists_duplicates(unchanged, monkeypatch):
    visit = only(unchanged, head="emile").candidate_id
    source = unchanged.source(visit)
    assert (source.document, source.total, source.omitted) == ("emoji", 1, 0)
    assert source.texts[:3] == ("😀😀 Rain fell. ", "Then ", "Émile Roux")
    assert "".join(source.texts) == marked_record(OTHERS["emoji"]).text

    twice = only(unchanged, head="Ada Park", between="founded", tail="Norvik").candidate_id
    assert {unchanged.source(twice, number).document for number in (0, 1)} == {"0", "copy"}

    monkeypatch.setattr(browse, "SOURCE_MARGIN", 4)
    source = unchanged.source(visit)
    assert len("".join(source.texts)) + source.omitted == len(marked_record(OTHERS["emoji"]).text)
    assert source.omitted > 0


def test_amending_keeps_the_other_marks(browser):
    number = browser.members(0).members[0].candidate_id
    browser.amend(number, nature="event")
    browser.amend(number, reference="founding")
    (member,) = browser.marked("founding").members
    assert (member.verdict, member.nature) == ("true", "event")
    assert browser.references() == {"founding": 1}

    browser.amend(number, verdict="false")
    assert browser.references() == {}
    browser.amend(number, verdict=None)
    assert browser.marked().total == 0
    with pytest.raises(RelclustError, match="no candidate"):
        browser.amend(10**6, verdict="true")


def test_precision_counts_marks_and_labels_but_no_cluster_verdicts(browser):
    browser.run.decide(1, name="founder_of")
    verdicts = ("true", "true", "false", "entity_error")
    for member, verdict in zip(browser.members(0).members, verdicts, strict=False):
        browser.amend(member.candidate_id, verdict=verdict)
    browser.amend(browser.members(-1).members[0].candidate_id, verdict="true")
    assert browser.precision() == {0: (2, 4)}

    suits = [data for data in documents() if " sued " in data["text"]]
    labelled = [
        suits[0] | {"relations": [{"head": 1, "tail": 0, "label": "sued_by"}]},
        suits[1] | {"relations": [{"head": 0, "tail": 1, "label": None}]},
        suits[2] | {"exhaustive": True},
        suits[3],
    ]
    informed = Browser(browser.run, map(Record.from_json, labelled))
    assert informed.precision() == {0: (2, 4), 2: (1, 3)}
    with pytest.raises(RelclustError, match="say nothing"):
        Browser(browser.run, [Record("Another text.")])


def test_themes_part_a_cluster_by_its_sentences(unchanged):
    themes = unchanged.themes(1)
    assert sum(len(theme.candidate_ids) for theme in themes) == 30
    (baking,) = [theme for theme in themes if "bread" in theme.keywords]
    assert ["bread" in m.after for m in unchanged.candidates(baking.candidate_ids)] == [True] * 15


def test_listed_pairs_can_reverse_a_cluster(tmp_path, toy_model):
    listed = [
        data | {"relations": [{"head": int(is_passive), "tail": int(not is_passive)}]}
        for data in documents()[60:100]
        for is_passive in ["started" in data["text"]]
    ]
    run = discover(listed, tmp_path, Settings(model=toy_model, filter=False, listed_pairs=True))
    assert [cluster.name for cluster in run.clusters()] == ["was started by", "founded"]
    assert Browser(run).reversed_clusters() == [0]
    assert Browser(run).search(Query(head_type="PERSON")).total == 40
