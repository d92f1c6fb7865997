import subprocess
import sys

from playwright.sync_api import expect

from spacy_relclust import SignatureClusterer
from spacy_relclust.explorer import report
from tests.explorer.corpus import MARKUP, documents, make_run


def test_the_report_works_alone_and_says_what_it_left_out(run, open_page, tmp_path, monkeypatch):
    monkeypatch.setattr(report, "MAX_CLUSTERS", 3)
    run.decide(1, name=MARKUP, flip=True)
    report.write_report(run)
    page = open_page(run.report_path.rename(tmp_path / "moved.html").as_uri())
    expect(page.locator(".bubble b")).to_have_text(["founded", "was started by", "sued"])
    expect(page.locator("footer")).to_contain_text("The 3 largest of 4 clusters")

    page.locator(".bubble", has_text="started").click()
    expect(page.locator(".example")).to_have_count(report.MAX_EXAMPLES)
    expect(page.locator(".example mark.head").first).to_contain_text("Ada")
    expect(page.locator(".panel .badge")).to_contain_text(MARKUP)
    page.get_by_role("button", name="orphans").click()
    expect(page.locator(".examples")).to_contain_text(f"praised {MARKUP}")
    assert page.locator("img").count() == 0


def test_bubbles_have_the_area_of_their_size_and_do_not_overlap(run, open_page):
    report.write_report(run)
    page = open_page(run.report_path.as_uri())
    expect(page.locator(".bubble")).to_have_count(4)
    boxes = page.locator(".bubble").evaluate_all("all => all.map(b => b.getBoundingClientRect())")
    circles = [(complex(b["x"], b["y"]) + (1 + 1j) * b["width"] / 2, b["width"] / 2) for b in boxes]
    areas = [r**2 / cluster.size for (_, r), cluster in zip(circles, run.clusters(), strict=True)]
    assert max(areas) < 1.1 * min(areas)
    assert all(abs(a - b) >= r + s for a, r in circles for b, s in circles if a != b)


def test_a_report_without_clusters_says_why(tmp_path, open_page):
    run = make_run(tmp_path, documents()[:2])
    report.write_report(run)
    expect(open_page(run.report_path.as_uri()).locator("footer")).to_contain_text("No clusters")


def test_a_clusterer_shows_the_same_in_a_notebook(run, open_page, tmp_path):
    notebook = tmp_path / "notebook.html"
    notebook.write_text(SignatureClusterer(min_size=1).fit(run.items())._repr_html_(), "utf-8")
    frame = open_page(notebook.as_uri()).frame_locator("iframe")
    frame.get_by_role("option", name="praised").click()
    expect(frame.locator(".example mark")).to_have_text(["<b>Bo</b>", "Tarvik"])


def test_writing_the_report_imports_nothing_slow(run):
    code = f"""import sys
from spacy_relclust.explorer.report import write_report
from spacy_relclust.runs.run import Run
write_report(Run({str(run.path)!r}))
sys.exit(bool({{"spacy", "fastapi"}} & set(sys.modules)))"""
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
    assert run.report_path.exists()
