"""How `discover` scales with cores and with the corpus, and what a repeat run costs."""

import random
import sys
import tempfile
import time
from pathlib import Path

import srsly

from spacy_relclust import Record, discover, read_records

from .harness import option_parser, relclust, show

RAW_SETS = ("reuters21578", "wiki_bios", "wikinews", "enron", "sec_bios")


def write(path: Path, records: list[Record]) -> int:
    """Returns the number of words."""
    srsly.write_jsonl(path, (record.to_json() for record in records))
    return sum(len(record.text.split()) for record in records)


def stage_costs(source: Path, folder: Path, words: int) -> list[tuple[str, float]]:
    """Seconds for a million words in each stage, in one process."""
    starts: dict[str, float] = {}

    def note(stage: str, done: int, total: int | None) -> None:
        starts.setdefault(stage, time.perf_counter())

    discover(read_records(source), folder, progress=note).close()
    ends = [*list(starts.values())[1:], time.perf_counter()]
    return [(s, (end - starts[s]) * 1e6 / words) for s, end in zip(starts, ends, strict=True)]


def main() -> None:
    options = option_parser(__doc__).parse_args()
    if options.full and options.data is None:
        sys.exit("--full reads all the raw text under --data.")
    sources = [options.data / name for name in RAW_SETS] if options.full else [options.corpus]
    records = list(read_records(sources))
    random.Random(0).shuffle(records)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        large, small = folder / "large.jsonl", folder / "small.jsonl"
        words, few = write(large, records), write(small, records[: len(records) // 10])
        two = relclust("discover", large, "-o", folder / "two", "--jobs", 2)
        again = relclust("discover", large, "-o", folder / "two", "--jobs", 2)
        one = relclust("discover", large, "-o", folder / "one", "--jobs", 1)
        tenth = relclust("discover", small, "-o", folder / "tenth", "--jobs", 1)
        stored = sum(file.stat().st_size for file in (folder / "one").iterdir())
        stages = stage_costs(small, folder / "stages", few)
    runs = [
        ("a tenth, one core", few, tenth),
        ("one core", words, one),
        ("two cores", words, two),
        ("repeated", words, again),
    ]
    show(
        "discover, whole process",
        ["", "words", "wall s", "CPU s", "largest process, MB"],
        [(label, f"{count:,}", *usage) for label, count, usage in runs],
    )
    show(
        "Scaling",
        ["", "measured", "target"],
        [
            ("two cores against one", one.wall / two.wall, "at least 1.8"),
            ("ten times the words", one.wall / tenth.wall * 10 * few / words, "at most 11"),
            ("a repeat against the first run", again.wall / two.wall, "under 0.05"),
            ("bytes stored for a word", stored / words, ""),
        ],
    )
    show("Stages, on the tenth", ["", "seconds for a million words"], stages)


if __name__ == "__main__":
    main()
