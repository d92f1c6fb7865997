"""Finds the spaCy pipeline that the user names, without the cost of importing spaCy."""

import json
import re
from importlib.metadata import distributions
from importlib.util import find_spec
from pathlib import Path

from ..errors import RelclustError

_OFFICIAL_NAME = re.compile(r"[a-z]{2,3}_(core|ent|dep|sent)_[a-z]+_(sm|md|lg|trf)")
#: In the meta.json of a pipeline from `relclust train`: the model that the tagger was added to.
BASE_MODEL = "relclust_base_model"


def without_tagger(model: str) -> str:
    """The model that gives the same entities and parse. Rules need no more, and travel better."""
    meta = Path(model, "meta.json")
    return json.loads(meta.read_bytes()).get(BASE_MODEL, model) if meta.is_file() else model


def model_folder(model: str) -> Path | None:
    """Where the pipeline's files lie, by `spacy.load`'s order of search. None for "blank:xx"."""
    if model.startswith("blank:"):
        return None
    if model.isidentifier() and any(distributions(name=model)):
        spec = find_spec(model)
        if spec and spec.origin:
            return Path(spec.origin).parent
    if (Path(model) / "config.cfg").is_file():
        return Path(model)
    if _OFFICIAL_NAME.fullmatch(model):
        raise RelclustError(
            f"The spaCy pipeline {model} is not installed. Run: python -m spacy download {model}"
        )
    raise RelclustError(
        f"{model!r} is neither an installed spaCy pipeline nor a folder that holds one. Check "
        f"the name, or install it: python -m spacy download {model}"
    )
