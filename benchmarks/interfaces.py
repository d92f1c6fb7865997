"""Every component, class, command and explorer call, on ten sentences and on a large corpus."""

import os
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import spacy
import srsly
from fastapi.testclient import TestClient
from spacy.tokens import Doc

from spacy_relclust import MarkovClusterer, Run, SignatureClusterer, read_records
from spacy_relclust.annotation.settings import DEFAULT_MODEL
from spacy_relclust.explorer.server import create_app

from .harness import option_parser, python, relclust, show

Timing = tuple[str, float]
NAMES = ("Ada Park", "Tom Reyes", "Eva Lind", "Ivo Berg", "Mia Holt")
TEN_SENTENCES = [
    wording.format(name)
    for name in NAMES
    for wording in ("{} works for Norvik Corp.", "{} sued Tarn Systems Inc.")
]
#: What spaCy does with our entry points whenever it makes a pipeline.
ENTRY_POINTS = """
import time, spacy, importlib.metadata as m
ours = [e for e in m.entry_points(group="spacy_factories") if "relclust" in e.value]
start = time.perf_counter()
for entry in ours:
    entry.load()
open({!r}, "w").write(str(time.perf_counter() - start))
"""
COMMANDS = (
    "--help",
    "discover in.jsonl -o markov --method markov",
    "discover in.jsonl -o run",
    "clusters run",
    "clusters run 0",
    "decide run 0 --name first",
    "decide run 1 --reject",
    "export run -o out.jsonl",
    "export run -o out.csv",
    "export run -o out.graphml",
    "learn run -o run/rules.jsonl",
    "train run -o trained",
    "evaluate out.jsonl --no-end-to-end",
    "evaluate out.jsonl --run run",
    "extract in.jsonl -o found.jsonl",
    "extract in.jsonl -o found.jsonl --rules run",
    "package run",
)
PAGES = (
    *("overview", "progress", "clusters/0", "clusters/-1", "clusters/0/themes", "types"),
    *("search?between=for", "rejected?stage=tagger", "candidates/1/source", "decisions"),
    *("thresholds", "rules", "rules/coverage", "rules/draft?cluster=0"),
)


def timed(name: str, work: Callable[[], Any]) -> Timing:
    start = time.perf_counter()
    work()
    return name, time.perf_counter() - start


def commands() -> Iterator[Timing]:
    for command in COMMANDS:
        yield f"relclust {command}", relclust(*command.split()).wall


def components_and_classes(texts: list[str]) -> Iterator[Timing]:
    nlp = spacy.load(DEFAULT_MODEL)
    docs: list[Doc] = []
    yield timed(f"{DEFAULT_MODEL} itself", lambda: docs.extend(nlp.pipe(texts, batch_size=32)))

    def run_last_component() -> None:
        others = nlp.pipe_names[:-1]
        for _ in nlp.pipe(docs, disable=others):
            pass

    for factory in ("entities", "candidates", "filter", "tagger"):
        nlp.add_pipe(f"relation_{factory}")
        yield timed(f"relation_{factory}", run_last_component)
    for clusterer in (SignatureClusterer(), MarkovClusterer()):
        name = type(clusterer).__name__
        yield timed(f"{name}.fit", partial(clusterer.fit, docs))
        yield timed(f"{name}.predict", partial(clusterer.predict, docs))
    nlp.add_pipe("relation_ruler").from_disk("run/rules.jsonl")  # type: ignore[attr-defined]
    yield timed("relation_ruler", run_last_component)


def explorer_calls() -> Iterator[Timing]:
    with TestClient(create_app(Run("run")), base_url="http://127.0.0.1") as client:

        def call(path: str, body: Any = None) -> None:
            client.request("POST" if body else "GET", f"/api/{path}", json=body).raise_for_status()

        for path in PAGES:
            yield timed(f"explorer: {path}", partial(call, path))
        rule = next(srsly.read_jsonl("run/rules.jsonl"))
        for path, body in (
            ("clusters/0", {"name": "renamed"}),
            ("candidates/1", {"verdict": "true"}),
            ("rules/preview", {"rule": rule}),
            ("rules/propose", {"rules": [], "precision": 0.6}),
            ("thresholds", {"min_size": 4}),
        ):
            yield timed(f"explorer: post {path}", partial(call, path, body))


def measure(texts: list[str]) -> dict[str, float]:
    home = Path.cwd()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        try:
            srsly.write_jsonl("in.jsonl", ({"text": text} for text in texts))
            return dict([*commands(), *components_and_classes(texts), *explorer_calls()])
        finally:
            os.chdir(home)


def entry_point_seconds() -> float:
    with tempfile.TemporaryDirectory() as folder:
        result = Path(folder, "seconds")
        python("-c", ENTRY_POINTS.format(str(result)))
        return float(result.read_text())


def main() -> None:
    options = option_parser(__doc__).parse_args()
    source = options.data / "wikinews" if options.data else options.corpus
    texts = [r.text for r in islice(read_records(source), None if options.full else 300)]
    words = sum(len(text.split()) for text in texts)
    small, large = measure(TEN_SENTENCES), measure(texts)
    show(
        "Wall-clock seconds, each at its first call; commands as whole processes",
        ["", "ten sentences", f"{words:,} words"],
        [(name, seconds, large[name]) for name, seconds in small.items()],
    )
    milliseconds = round(1000 * entry_point_seconds())
    show("Entry points", ["", "ms", "target"], [("added to spacy.blank", milliseconds, 50)])


if __name__ == "__main__":
    main()
