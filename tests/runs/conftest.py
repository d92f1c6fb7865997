import pytest

from spacy_relclust import Settings, discover
from tests.runs.corpus import documents


@pytest.fixture
def toy(toy_model):
    return Settings(model=toy_model, filter=False)


@pytest.fixture
def run(tmp_path, toy):
    return discover(documents(60), tmp_path / "run", toy)
