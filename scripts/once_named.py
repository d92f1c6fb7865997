"""Run a relclust command if the run has a named cluster; otherwise say what to do first.

python scripts/once_named.py RUN COMMAND...
"""

import subprocess
import sys

from spacy_relclust import Run


def main(run: str, *command: str) -> None:
    if any(cluster.label for cluster in Run(run).clusters()):
        sys.exit(subprocess.run([sys.executable, "-m", "spacy_relclust", *command]).returncode)
    print(f"Nothing to {command[0]} yet. Name some clusters with: relclust explore {run}")


if __name__ == "__main__":
    main(*sys.argv[1:])
