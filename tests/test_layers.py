"""Imports point down the list in docs/contributing.md."""

import ast
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
PACKAGE = ROOT / "spacy_relclust"
LAYERS = re.findall(r"^\| `(\w+)/`", (ROOT / "docs/contributing.md").read_text("utf-8"), re.M)
#: A fitted clusterer shows itself in a notebook as the report does.
EXCEPTIONS = {("clustering/base.py", "explorer")}


def test_imports_point_down():
    assert set(LAYERS) == {path.parent.name for path in PACKAGE.glob("*/__init__.py")}
    depth = {layer: number for number, layer in enumerate(LAYERS)}
    upward = set()
    for path in set(PACKAGE.rglob("*.py")) - {PACKAGE / "__main__.py"}:
        parts = path.relative_to(PACKAGE).parts
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.level == len(parts) and node.module:
                target = node.module.partition(".")[0]
                if depth.get(target, len(depth)) < depth.get(parts[0], len(depth)):
                    upward.add(("/".join(parts), target))
    assert upward == EXCEPTIONS


def test_entry_points_leave_the_heavy_modules_unloaded():
    script = "import spacy, sys; spacy.blank('xx'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "spacy_relclust.pipeline.tagger" in loaded
    heavy = ("entities.finder", "tagging.batch", "rules", "clustering", "annotation.annotator")
    assert not {"sklearn", "spacy.lang.en", *(f"spacy_relclust.{m}" for m in heavy)} & {*loaded}
