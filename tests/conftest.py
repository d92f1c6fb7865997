import pytest
import spacy
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def english():
    """en_core_web_sm, shared by all tests: never add components to it."""
    return spacy.load("en_core_web_sm")
