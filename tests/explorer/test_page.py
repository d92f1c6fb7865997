"""The served page, in Chromium."""

import json
import re
from urllib.parse import urlsplit

from playwright.sync_api import expect

from benchmarks.chromium import explorer_process
from spacy_relclust.explorer.bundle import script
from spacy_relclust.rules import RuleSet
from tests.explorer.corpus import MARKUP, documents, make_run

expect.set_options(timeout=20_000)


def press(page, *keys):
    """Each once the examples in sight have arrived, as a person would wait for them."""
    for key in keys:
        expect(page.locator(".examples[aria-busy=true]")).to_have_count(0)
        page.keyboard.press(key)


def answer(page, key, text):
    press(page, key)
    page.keyboard.type(text)
    page.keyboard.press("Enter")


def verdicts(run):
    return [(cluster.label or cluster.state, cluster.flip) for cluster in run.clusters()]


def listed(page, part=".name b"):
    return page.locator(f".cluster-list .row {part}")


def test_open_drill_down_name_learn_save_and_reload_by_keyboard(page, run):
    expect(page.locator(".bubble b")).to_have_text(["founded", "was started by", "sued", "advises"])
    press(page, "s", "ArrowRight", "Enter")
    expect(page.locator("dialog .sentence")).to_contain_text(" founded ")
    press(page, "Escape", "ArrowLeft")

    answer(page, "n", "founder_of")
    expect(listed(page, ".badge")).to_have_text(["founder_of"])
    press(page, "n", "Enter", "r")  # the name is offered again, and turns the passive around
    expect(listed(page, ".badge")).to_have_text(["founder_of", "founder_of ⇄", "rejected"])
    assert verdicts(run)[:3] == [("founder_of", False), ("founder_of", True), ("rejected", False)]

    press(page, "3")
    expect(page.get_by_text("No rules yet")).to_be_visible()
    press(page, "p")
    expect(page.locator(".rule-foot")).to_contain_text("Covers 100% of named")
    expect(page.locator(".rule-editor")).to_contain_text("Precision 100%")
    assert not run.rules_path.exists()
    press(page, "Control+s")
    expect(page.locator(".toast")).to_contain_text("rules.jsonl")
    expect(page.locator(".next-step")).to_contain_text(f"--rules {run.rules_path} -o")
    assert {rule.label for rule in RuleSet.from_disk(run.rules_path)} == {"founder_of"}

    press(page, "1", "Escape")
    page.reload()
    expect(page.locator(".bubble.faded b")).to_contain_text(["founded", "was started by"])
    expect(page.locator(".bubble.rejected:not(.faded) b")).to_have_text("sued")
    expect(listed(page, ".badge")).to_have_text(["founder_of", "founder_of ⇄", "rejected"])


def test_a_rule_is_previewed_as_it_is_edited_and_kept_when_proposing(page, run):
    run.decide(0, name="founder_of")
    run.decide(2, reject=True)
    press(page, "j", "w")
    status, text = page.locator(".rule-editor .chips"), page.get_by_role("textbox", name="Rule")
    expect(status).to_contain_text("70 matches")
    rule = json.loads(text.input_value())
    text.fill(json.dumps(rule)[:-1])
    expect(status).to_contain_text("not JSON")
    text.fill(json.dumps(rule | {"between": [{"LOWER": {"IN": ["founded", "sued"]}}]}))
    expect(status).to_contain_text("Precision 78%")
    expect(page.locator(".example").first).to_contain_text("sued")

    press(page, "Escape", "d")
    expect(page.get_by_text("No rules yet")).to_be_visible()
    press(page, "u", "p")
    expect(page.locator(".toast")).to_contain_text("Kept 1 of yours")
    assert verdicts(run)[2] == ("rejected", False)


def test_marks_reference_clusters_and_undo(page, run):
    press(page, "j", "ArrowRight", "t", "f", "e", "v", "i")
    answer(page, "g", "founding")
    expect(page.locator(".panel .facts")).to_contain_text("3 of 5 true")
    expect(page.locator(".example").nth(4)).to_contain_text("ref. founding")
    said = [(m.verdict, m.nature, m.reference, m.head_first) for m in run.members(0, limit=5)]
    assert said == [
        ("true", None, None, True),
        ("false", None, None, True),
        ("entity_error", None, None, True),
        ("true", "event", None, True),
        ("true", None, "founding", False),
    ]
    press(page, "4")
    expect(page.locator(".example")).to_have_count(5)
    page.get_by_role("button", name="founding").click()
    expect(page.locator(".example")).to_have_count(1)
    page.locator(".history li", has_text="marked false").get_by_role("button").click()
    expect(page.locator(".history h3")).to_have_text("5 decisions")
    assert run.members(0)[1].verdict is None


def test_merging_is_one_step_to_undo_and_undo_goes_back(page, run):
    press(page, "j")
    answer(page, "m", "started")
    page.keyboard.type("founder_of")
    page.keyboard.press("Enter")
    expect(listed(page, ".badge")).to_have_text(["founder_of", "founder_of ⇄"])
    press(page, "u")
    expect(listed(page, ".badge")).to_have_count(0)
    press(page, "r")
    expect(listed(page, ".badge")).to_have_text(["rejected"])
    expect(page.locator("h2")).not_to_have_text("founded")
    press(page, "u")
    expect(listed(page, ".badge")).to_have_count(0)
    expect(page.locator("h2")).to_have_text("founded")
    assert verdicts(run) == [("undecided", False)] * 4


def test_filter_sort_funnel_and_long_lists(page):
    page.get_by_role("button", name="Signature").click()
    expect(listed(page)).to_have_text(["advises", "founded", "sued", "was started by"])
    page.get_by_label("Kind of relation").select_option(label="ORG – PERSON (30)")
    expect(page.locator(".bubble b")).to_have_text(["was started by"])
    page.get_by_label("Kind of relation").select_option(label="All types")
    page.get_by_label("Filter clusters").fill("found")
    press(page, "Enter")
    for count in 25, 50, 70:
        expect(page.locator(".example")).to_have_count(count)
        page.locator(".example").last.scroll_into_view_if_needed()

    press(page, "h")
    page.get_by_role("button", name="bread").click()
    page.set_viewport_size({"width": 1366, "height": 1500})  # more rows come to fill it
    expect(page.locator(".example .after")).to_have_text([re.compile("bread")] * 35)
    page.get_by_role("button", name="list items").click()
    expect(page.locator(".panel")).to_contain_text("items of one list")
    expect(page.locator(".example mark")).to_have_text(["Norvik", "Tarmark"])


def test_search_and_documents_show_text_as_text(page):
    press(page, "2")
    page.keyboard.type('praised </script><img src=x onerror="')
    expect(page.locator(".example mark")).to_have_text(["<b>Bo</b>", "Tarvik"])
    page.reload()
    expect(page.locator(".example")).to_have_count(1)
    press(page, "Enter")
    expect(page.get_by_role("listbox", name="Examples")).to_be_focused()
    press(page, "Enter")
    expect(page.locator("dialog article")).to_contain_text(MARKUP)
    assert page.locator("img").count() == 0


def test_thresholds_keep_decisions_and_two_tabs_agree(page, run, url, open_page):
    run.decide(3, name="adviser_of")
    other = open_page(url)
    press(other, "j")
    press(page, "j")
    answer(page, "n", "founder_of")
    expect(listed(other, ".badge")).to_have_text(["founder_of", "adviser_of"])

    press(page, "Escape")
    page.get_by_role("button", name="Thresholds").click()
    page.get_by_role("slider", name="Orphan").fill("10")
    expect(page.locator(".toast")).to_contain_text("Now 3 clusters. 1 decision kept aside")
    expect(other.locator(".bubble")).to_have_count(3)
    page.get_by_role("slider", name="Orphan").fill("5")
    expect(listed(page, ".badge")).to_have_text(["founder_of", "adviser_of"])


def test_a_decision_survives_a_killed_server_and_a_new_discover(run, open_page, tmp_path):
    with explorer_process(run.path) as url:
        page = open_page(url)
        page.get_by_role("option", name="sued").click()
        answer(page, "n", "sued")
        expect(page.locator(".toast")).to_contain_text("Saved")
    expect(page.locator("h2")).to_have_text("advises")
    page.keyboard.press("r")
    page.keyboard.press("k")  # this fails as well, and must not hide the worse news
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    expect(page.locator(".toast")).to_contain_text("Not saved")

    make_run(tmp_path, documents()[60:])
    with explorer_process(run.path, urlsplit(url).port):
        expect(listed(page)).to_have_text(["was started by", "sued", "founded", "advises"])
        expect(listed(page, ".state")).to_have_text(["", "sued", "", ""])


def test_a_share_reads_as_none_or_all_only_if_it_is(page):
    shown = f"() => {{ {script('dom')} return [0, 0.001, 0.5, 0.998, 1].map(modules.dom.percent) }}"
    assert page.evaluate(shown) == ["0%", "1%", "50%", "99%", "100%"]
