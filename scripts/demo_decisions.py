"""Put the decisions in assets/ into a run of the demo corpus, and take them out of any other.

python scripts/demo_decisions.py CORPUS RUN
"""

import sys
from pathlib import Path

from spacy_relclust.runs.decisions import DecisionFile

ROOT = Path(__file__).resolve().parents[1]


def main(corpus: Path, run: Path) -> None:
    shipped, decisions = DecisionFile(ROOT / "assets").read(), DecisionFile(run)
    held = {decision.id for decision in decisions.read()}
    is_demo = corpus.resolve() == ROOT / "corpus" / "news.jsonl"
    for decision in shipped:
        # Added later, they would overrule what the user has decided.
        if is_demo and not held:
            decisions.add(decision)
        elif not is_demo and decision.id in held:
            decisions.remove(decision.id)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
