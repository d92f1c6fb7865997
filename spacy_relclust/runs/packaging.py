"""Builds a wheel that holds a spaCy pipeline with rules."""

import re
import shutil
import subprocess
import sys
from importlib.metadata import version as installed_version
from pathlib import Path
from tempfile import TemporaryDirectory

from spacy.cli.package import package
from spacy.util import get_minor_version_range

from ..annotation.assembly import assemble
from ..annotation.models import BASE_MODEL, model_folder
from ..annotation.settings import Settings
from ..errors import RelclustError
from ..files import replacing
from ..rules import RuleSet
from ..rules.defaults import PACKAGE_NAME, PACKAGE_VERSION

_DISTRIBUTION = "spacy-relclust"
# Setuptools comes with spaCy. `spacy package --build wheel` would download another copy.
_BUILD = "from setuptools.build_meta import build_wheel; build_wheel('dist')"


def build_wheel(
    rules: str | Path,
    output: str | Path,
    *,
    model: str = "",
    name: str = PACKAGE_NAME,
    version: str = PACKAGE_VERSION,
) -> Path:
    """Write into the folder `output` the pipeline that `extract --rules` runs. Returns the wheel.

    `rules` is a rules file, or a run that holds one. `model` is by default the one that they
    were learned with. As with every spaCy package, the name to load starts with the language:
    it is the first part of the wheel's own name.
    """
    if not re.fullmatch(r"[a-z][a-z0-9]*(_[a-z0-9]+)*", name):
        raise RelclustError(f"{name!r} cannot name a package. Use a-z, 0-9 and single underscores.")
    if not re.fullmatch(r"\d+(\.\d+)*((a|b|rc|\.post|\.dev)\d+)?", version):
        raise RelclustError(f"{version!r} is not a version. Give one such as 1.0.0.")
    settings = Settings(model=model, rules=Path(rules))
    path = settings.rules or rules
    labels = sorted({r.label for r in RuleSet.from_disk(path) if not r.negative})
    if not labels:
        raise RelclustError(f"{path} holds no rule that gives a label. Run `relclust learn` first.")
    nlp = assemble(settings).nlp
    base = f"{nlp.lang}_{nlp.meta['name']} {nlp.meta['version']}"
    requirement = _DISTRIBUTION + str(get_minor_version_range(installed_version(_DISTRIBUTION)))
    others = [r for r in nlp.meta.get("requirements", []) if "relclust" not in r]
    nlp.meta.pop(BASE_MODEL, None)
    nlp.meta.update(
        name=name,
        version=version,
        description=f"Extracts the relations {', '.join(map(ascii, labels))}. Built on {base}.",
        requirements=[*others, requirement],
        # The base pipeline's licence and sources stay. Its makers did not make this package.
        **dict.fromkeys(("author", "email", "url"), ""),
    )
    with TemporaryDirectory() as scratch:
        saved, source = Path(scratch, "saved"), Path(scratch, "source")
        nlp.to_disk(saved)
        if folder := model_folder(settings.model):
            for licence in sorted(folder.rglob("LICENSE*")):
                shutil.copyfile(licence, saved / licence.name)
        source.mkdir()
        package(saved, source, create_sdist=False)
        (project,) = source.iterdir()
        built = subprocess.run(
            [sys.executable, "-c", _BUILD], cwd=project, capture_output=True, text=True, check=False
        )
        if built.returncode:
            reason = built.stderr.strip().splitlines()[-1:]
            raise RelclustError(
                f"The wheel did not build: {''.join(reason)}. It needs setuptools 70.1 or later."
            )
        (wheel,) = (project / "dist").glob("*.whl")
        with replacing(Path(output, wheel.name)) as target:
            shutil.copyfile(wheel, target)
    return Path(output, wheel.name)
