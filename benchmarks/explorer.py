"""How long the explorer keeps a person waiting, in Chromium, on a run of 200,000 relations.

The run is made of invented words, straight in its database, and holds an hour's decisions.
"""

import json
import random
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import accumulate, product
from pathlib import Path
from typing import Any

from playwright.sync_api import Page

from spacy_relclust import SignatureClusterer
from spacy_relclust.explorer.report import write_report
from spacy_relclust.runs.methods import save_clusterer
from spacy_relclust.runs.partition import save_clusters
from spacy_relclust.runs.relations import collapse, load_items, relation_key
from spacy_relclust.runs.run import Run
from spacy_relclust.runs.store import Store

from .chromium import LAPTOP, chromium, explorer_process
from .harness import option_parser, show

RELATIONS = 200_000
SENTENCES_IN_A_DOCUMENT = 40
TYPES = ("PERSON", "ORG", "GPE", "NORP", "LOC", "PRODUCT")
#: The commonest first. The first is in a fifth of all contexts, as "of" might be.
WORDS = ["".join(parts) for parts in product("bdfgklmnprstv", "aeiou", "lmnrs", "aeiou", "dknrst")]
random.Random(0).shuffle(WORDS)
#: True once the browser has nothing left to load into the list of examples.
SETTLED = "document.querySelector('.examples[aria-busy=false] .example')"


def main() -> None:
    parser = option_parser(__doc__)
    parser.add_argument("--run", type=Path, help="build the run here, or reuse the one there")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.run or Path(scratch, "run")
        run = Run(folder) if folder.exists() else build_run(folder)
        summary = run.summary()
        rows = [("report.html", "", [_timed(partial(write_report, run))]), *measure(folder)]
    show(
        f"{summary.distinct:,} distinct relations, {summary.clusters:,} clusters; wall-clock ms",
        ("step", "median", "slowest", "tries", "target"),
        (
            (
                name,
                round(1000 * statistics.median(times)),
                round(1000 * max(times)),
                len(times),
                aim,
            )
            for name, aim, times in rows
        ),
    )


def measure(folder: Path) -> Iterator[tuple[str, object, list[float]]]:
    """Each time runs from the key to the frame in which the result is on the screen."""
    with chromium() as browser:
        page = browser.new_page(viewport=LAPTOP)
        launched = time.perf_counter()
        with explorer_process(folder) as url:
            first_view = _until(page, partial(page.goto, url), "document.querySelector('.bubble')")
            yield "first view", 2000, [first_view]
            yield "  with the server's start", "", [time.perf_counter() - launched]
            page.wait_for_timeout(3000)  # a person's first look at the bubbles

            press = page.keyboard.press
            opening = [_until(page, partial(press, "j"), SETTLED) for _ in range(10)]
            yield "open one of the largest clusters", 200, opening
            yield "reject one of them", 200, list(_rejections(page))
            _until(page, lambda: None, SETTLED)
            press("ArrowRight")
            yield "mark an example", 200, [_decide(page, "t") for _ in range(5)]

            press("2")
            page.wait_for_selector("#search-head_type option:nth-child(2)", state="attached")
            yield "search", 200, list(_searches(page))

            page.get_by_role("button", name="Clusters").click()
            page.keyboard.press("Escape")
            page.get_by_role("button", name="Thresholds").click()
            yield "change a threshold", 2000, list(_threshold_changes(page))


def _rejections(page: Page) -> Iterator[float]:
    for cluster in range(5):
        page.evaluate(f"location.hash = 'clusters?id={cluster}'")
        page.wait_for_selector(f"#cluster-{cluster}[aria-selected=true]")
        page.wait_for_selector(".examples[aria-busy=false]")
        yield _decide(page, "r")


def _decide(page: Page, key: str) -> float:
    """Until it is confirmed as saved, and the page has drawn all that follows from it."""
    page.evaluate("window.drawn = document.querySelector('.meters').firstChild")
    seconds = _until(page, partial(page.keyboard.press, key), "!window.drawn.isConnected")
    assert page.inner_text(".toast").startswith("Saved")
    return seconds


def _searches(page: Page) -> Iterator[float]:
    fields = page.locator("#search-between, #search-head, #search-before")
    for field, text in [
        ("between", WORDS[0]),
        ("between", WORDS[0][0]),
        ("between", f"{WORDS[1]} {WORDS[0]}"),
        ("between", WORDS[300]),
        ("between", ","),
        ("head", WORDS[2]),
        ("before", WORDS[0]),
    ]:
        fields.evaluate_all("inputs => inputs.forEach((input) => (input.value = ''))")
        page.focus(f"#search-{field}")
        yield _until(page, partial(page.keyboard.insert_text, text), SETTLED)
    for field in ("head_type", "tail_type"):
        page.focus(f"#search-{field}")
        yield _until(page, partial(page.keyboard.press, "o"), SETTLED)


def _threshold_changes(page: Page) -> Iterator[float]:
    done = "document.querySelector('.thresholds[aria-busy=false]')"
    for name, key in product(("Drop rule", "Orphan", "Merge"), ("ArrowLeft", "ArrowRight")):
        page.get_by_role("slider", name=name).focus()
        yield _until(page, partial(page.keyboard.press, key), done)


def _until(page: Page, act: Callable[[], object], condition: str) -> float:
    return _timed(lambda: (act(), page.wait_for_function(f"() => !!({condition})")))


def _timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def build_run(folder: Path) -> Run:
    folder.mkdir(parents=True)
    store = Store(folder, create=True)
    documents = RELATIONS // SENTENCES_IN_A_DOCUMENT + 10  # a few relations will be duplicates
    with store.transaction(write=True) as db:
        for number in range(documents):
            text, candidates = _document(number)
            db.execute("INSERT INTO texts (id, text) VALUES (?, ?)", (number, text))
            db.execute("INSERT INTO documents VALUES (?, ?, ?)", (number, number, '{"id": "x"}'))
            db.executemany(
                f"INSERT INTO candidates ({', '.join(candidates[0])}) "
                f"VALUES ({', '.join(':' + name for name in candidates[0])})",
                candidates,
            )
        collapse(store)
        clusterer = SignatureClusterer().fit(load_items(store))
        save_clusters(store, clusterer)
        save_clusterer(store, clusterer)
        store.put(
            stages=[(None, documents * SENTENCES_IN_A_DOCUMENT)],
            clustering={"method": "signature"},
            **{"corpus": "invented", "documents": documents, "annotated": 0},
            **{"pipeline": {}, "problems": []},
        )
    store.close()
    run = Run(folder)
    for cluster in range(100):
        run.decide(cluster, name=f"relation_{cluster % 12}")
    for member in run.members(100, limit=100) + run.members(0, limit=100):
        run.judge(member.candidate_id, "true")
    return run


_WORD_WEIGHTS = list(accumulate(1 / rank**1.1 for rank in range(1, len(WORDS) + 1)))


def _document(number: int) -> tuple[str, list[dict[str, Any]]]:
    rng = random.Random(number)

    def words(least: int, most: int) -> list[str]:
        return rng.choices(WORDS, cum_weights=_WORD_WEIGHTS, k=rng.randint(least, most))

    text, candidates = "", []
    for _ in range(SENTENCES_IN_A_DOCUMENT):
        wording = words(1, 2)
        context = [*rng.choice([[], [], [",", *words(1, 5), ","]]), *wording]
        first, second = (" ".join([*words(0, 1), rng.choice(WORDS)]).title() for _ in range(2))
        between = f" {' '.join(context)} "
        parts = [
            " ".join(words(2, 12)) + " ",
            first,
            between,
            second,
            f" {' '.join(words(2, 14))}.",
        ]
        edges = accumulate(map(len, parts), initial=len(text))
        names = ("start", "first_start", "first_end", "second_start", "second_end", "end")
        types = rng.choices(TYPES, weights=(8, 6, 5, 2, 1, 1), k=2)
        candidates.append(
            {
                **dict(zip(names, edges, strict=True)),
                **{"first_type": types[0], "second_type": types[1], "head_first": True},
                **{"text_id": number, "label": "related", "score": 1.0},
                "key": relation_key(first, between, second, types[0], types[1], True),
                "wording": json.dumps([context, wording]),
            }
        )
        text += "".join(parts) + " "
    return text, candidates


if __name__ == "__main__":
    main()
