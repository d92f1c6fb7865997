"""Runs every benchmark in turn, each in its own process, with the same options."""

import subprocess
import sys
from pathlib import Path

from .harness import option_parser


def main() -> None:
    option_parser(__doc__).parse_args()
    failed = []
    for path in sorted(Path(__file__).parent.glob("[!_]*.py")):
        if '__name__ == "__main__"' in path.read_text("utf-8"):
            print(f"== {path.stem}", flush=True)
            command = [sys.executable, "-m", f"benchmarks.{path.stem}", *sys.argv[1:]]
            if subprocess.run(command).returncode:
                failed.append(path.stem)
    if failed:
        sys.exit(f"These did not finish: {', '.join(failed)}")


main()
