import pytest
import spacy
from hypothesis import settings

from tests.runs.corpus import save_pipeline

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def english():
    """en_core_web_sm, shared by all tests: never add components to it."""
    return spacy.load("en_core_web_sm")


@pytest.fixture(scope="session")
def toy_model(tmp_path_factory):
    """The folder of a rule-based pipeline for the corpus in tests/runs/corpus.py."""
    return save_pipeline(tmp_path_factory.mktemp("toy") / "pipeline")
