import os
import shutil
import threading

import pytest
from fastapi.testclient import TestClient

from benchmarks.chromium import LAPTOP, chromium, find_chromium
from spacy_relclust.explorer.server import Explorer, create_app
from spacy_relclust.runs.run import Run
from tests.explorer.corpus import make_run


@pytest.fixture(scope="session")
def original_run(tmp_path_factory):
    run = make_run(tmp_path_factory.mktemp("explorer"))
    run.close()
    return run.path


@pytest.fixture
def run(original_run, tmp_path):
    return Run(shutil.copytree(original_run, tmp_path / "run"))


@pytest.fixture
def client(run):
    with TestClient(create_app(Run(run.path)), base_url="http://127.0.0.1:8421") as client:
        yield client


# Playwright keeps an event loop running, which other tests must not meet.
@pytest.fixture(scope="module")
def browser():
    if not find_chromium():
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("Chromium is not on PATH")
    with chromium() as browser:
        yield browser


@pytest.fixture
def open_page(browser):
    """Opens an address in a new tab. A script error or a call to another host fails the test."""
    context = browser.new_context(viewport=LAPTOP)
    errors, addresses = [], []
    context.on("weberror", lambda error: errors.append(error.error))
    context.on("request", lambda request: addresses.append(request.url))

    def open_page(url):
        page = context.new_page()
        page.goto(url)
        return page

    yield open_page
    context.close()
    assert errors == []
    assert all(url.startswith(("http://127.0.0.1:", "file:", "data:")) for url in addresses)


@pytest.fixture
def url(run):
    explorer = Explorer(Run(run.path), port=0)
    thread = threading.Thread(target=explorer.serve)
    thread.start()
    yield explorer.url
    explorer.stop()
    thread.join()


@pytest.fixture
def page(url, open_page):
    page = open_page(url)
    page.wait_for_selector(".bubble")
    return page
