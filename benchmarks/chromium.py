"""The installed Chromium and a running explorer, for its benchmark and its tests."""

import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, ViewportSize, sync_playwright

LAPTOP: ViewportSize = {"width": 1366, "height": 768}
_OFFLINE = (
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
)


def find_chromium() -> str | None:
    names = ("chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium(), args=_OFFLINE)


@contextmanager
def explorer_process(run: Path, port: int = 0) -> Iterator[str]:
    """The address of `relclust explore`, which is killed without warning afterwards."""
    command = [sys.executable, "-m", "spacy_relclust", "explore", str(run), "--no-browser"]
    with subprocess.Popen([*command, "--port", str(port)], stdout=subprocess.PIPE) as process:
        try:
            assert process.stdout is not None
            (url,) = re.findall(r"http://\S+", process.stdout.readline().decode())
            yield url
        finally:
            process.kill()
