"""Install spaCy pipelines into the running environment, unless they are there already.

They come from conda-forge where micromamba or conda is on PATH, and else by `spacy download`.
"""

import shutil
import subprocess
import sys
import sysconfig
import tempfile
from importlib.util import find_spec
from pathlib import Path


def install(name: str) -> None:
    conda = shutil.which("micromamba") or shutil.which("conda")
    if conda is None:
        subprocess.run([sys.executable, "-m", "spacy", "download", name], check=True)
        return
    with tempfile.TemporaryDirectory() as folder:
        prefix = Path(folder, "model")
        source = ["--override-channels", "-c", "conda-forge", f"spacy-model-{name}=3.8"]
        subprocess.run(
            [conda, "create", "-q", "-y", "--no-deps", "-p", prefix, *source], check=True
        )
        # micromamba and conda put the package at different depths in a prefix with no Python.
        metadata = next(prefix.rglob(f"{name}-*.dist-info"))
        # That file names the conda builder's own folder, which would break `pip freeze`.
        (metadata / "direct_url.json").unlink(missing_ok=True)
        for part in (metadata.parent / name, metadata):
            shutil.copytree(
                part, Path(sysconfig.get_path("purelib"), part.name), dirs_exist_ok=True
            )


if __name__ == "__main__":
    for model in sys.argv[1:]:
        if find_spec(model) is None:
            install(model)
