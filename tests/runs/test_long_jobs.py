"""However a job is spread or interrupted, it ends with the same result."""

import json
import os
import random
import resource
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress

import psutil
import pytest
from distributed import Client, LocalCluster

from spacy_relclust import Record, Run, Settings, discover, extract
from spacy_relclust.runs import workers
from tests.runs.corpus import documents
from tests.runs.poison import shout_or_die

# Numbered, because a run annotates equal texts once and would end before it could be killed.
CORPUS = [
    d | {"text": f"{d['text']} Page {n}."} for n, d in enumerate(documents(6000, sentences=1))
]


@pytest.fixture(scope="module")
def job(tmp_path_factory, toy_model):
    """The input file, and what each command gives when nothing disturbs it."""
    folder = tmp_path_factory.mktemp("job")
    source = folder / "in.jsonl"
    source.write_text("".join(json.dumps(document) + "\n" for document in CORPUS))
    settings = Settings(model=toy_model, filter=False)
    discover(CORPUS, folder / "discover", settings)
    extract(CORPUS, folder / "extract.jsonl", settings)

    def start(command, output, *more, **options):
        arguments = [command, source, "-o", output, "--model", toy_model, "--no-filter", *more]
        return subprocess.Popen(
            [sys.executable, "-m", "spacy_relclust", *arguments],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
            **options,
        )

    return start, {name: result(output_of(name, folder)) for name in ("discover", "extract")}


def output_of(command, folder):
    return folder / ("discover" if command == "discover" else "extract.jsonl")


def result(output):
    return list(Run(output).records()) if output.is_dir() else output.read_text()


def finished(output):
    """How many documents a running job has put on disk."""
    with suppress(OSError, sqlite3.Error):
        if output.suffix:
            return output.with_suffix(".jsonl.partial").read_bytes().count(b"\n")
        with closing(sqlite3.connect(f"file:{output}/run.sqlite?mode=ro", uri=True)) as db:
            return db.execute("SELECT count(*) FROM annotations").fetchone()[0]
    return 0


def wait_until_past(count, output, process):
    while finished(output) <= count:
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.005)


def assert_ends_well(process):
    errors = process.communicate(timeout=300)[1]
    assert process.returncode == 0, errors


@pytest.mark.parametrize("command", ["discover", "extract"])
def test_a_job_resumes_after_kills_at_random_moments(job, tmp_path, command):
    start, expected = job
    output, rng = output_of(command, tmp_path), random.Random(3)
    for stop in (signal.SIGKILL, signal.SIGINT, signal.SIGKILL):
        process = start(command, output, "--jobs", "2")
        wait_until_past(finished(output) + rng.randrange(400), output, process)
        time.sleep(rng.random() / 50)
        children = psutil.Process(process.pid).children()
        # Ctrl-C reaches the whole group; kill -9 hits the parent alone.
        (os.killpg if stop == signal.SIGINT else os.kill)(process.pid, stop)
        assert "Traceback" not in process.communicate(timeout=60)[1]
        assert process.returncode != 0
        assert all(has_ended(child) for child in children)
    assert finished(output) > 0
    assert_ends_well(start(command, output))
    assert result(output) == expected[command]


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        for _ in range(200):
            if process.status() == psutil.STATUS_ZOMBIE:
                break
            time.sleep(0.05)
        else:
            return False
    return True


@pytest.mark.parametrize(("command", "room"), [("discover", 2_500_000), ("extract", 400_000)])
def test_a_job_resumes_after_the_disk_fills(job, tmp_path, command, room):
    start, expected = job
    output = output_of(command, tmp_path)
    process = start(
        *(command, output, "--jobs", "1"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )
    errors = process.communicate(timeout=120)[1]
    assert process.returncode == 1
    assert errors.startswith("Error: ") and errors.count("\n") == 1
    assert finished(output) > 0
    assert_ends_well(start(command, output, "--jobs", "1"))
    assert result(output) == expected[command]


def test_a_killed_worker_does_not_end_the_job(job, tmp_path):
    start, expected = job
    output = output_of("discover", tmp_path)
    process = start("discover", output, "--jobs", "2")
    wait_until_past(0, output, process)
    children = psutil.Process(process.pid).children()
    next(child for child in children if "spawn_main" in " ".join(child.cmdline())).kill()
    assert_ends_well(process)
    assert result(output) == expected["discover"]


def test_a_record_that_kills_workers_is_singled_out(monkeypatch):
    monkeypatch.setattr(workers, "SHARD_RECORDS", 3)
    records = [Record(text) for text in ["a", "b", "c", "d", "poison", "e", "f"]]
    shards = workers.map_records(shout_or_die, records, jobs=2)
    assert [found for shard in shards for _, found in shard] == [*"ABCD", None, *"EF"]


def test_dask_gives_the_local_results_even_when_it_loses_a_worker(job, tmp_path):
    start, expected = job
    cluster = LocalCluster(
        n_workers=2, threads_per_worker=1, processes=True, host="127.0.0.1", dashboard_address=None
    )
    with cluster, Client(cluster, set_as_default=False) as client:
        for command in ("extract", "discover"):
            output = output_of(command, tmp_path)
            process = start(command, output, "--scheduler", cluster.scheduler_address)
            if command == "discover":
                victim = min(client.run(os.getpid).values())
                wait_until_past(0, output, process)
                os.kill(victim, signal.SIGKILL)
            assert_ends_well(process)
            assert result(output) == expected[command]


def test_extract_resumes_only_while_the_input_is_the_same(tmp_path, toy_model, monkeypatch):
    monkeypatch.setattr(workers, "SHARD_RECORDS", 2)
    settings, output = Settings(model=toy_model, filter=False), tmp_path / "out.jsonl"
    with pytest.raises(ValueError, match="document 21"):
        extract([*documents(20), {}], output, settings)
    assert not output.exists()
    changed = documents(3) + documents(5, seed=1)
    assert extract(changed, output, settings).resumed == 3
    extract(changed, tmp_path / "fresh.jsonl", settings)
    assert output.read_text() == (tmp_path / "fresh.jsonl").read_text()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["fresh.jsonl", "out.jsonl"]
