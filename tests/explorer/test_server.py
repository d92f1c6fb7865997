import socket
import subprocess
import sys

import pytest

from spacy_relclust.errors import RelclustError
from spacy_relclust.explorer import server
from spacy_relclust.rules import RuleSet

RULE = {"id": "a", "label": "founder_of", "between": [{"LOWER": "founded"}]}


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "site.example"},
        {"Host": "127.0.0.1.site.example:8421"},
        {"Host": "site.example:8421", "Origin": "http://site.example:8421"},
        {"Origin": "https://site.example"},
        {"Origin": "http://127.0.0.1:9999"},
        {"Origin": "null"},
    ],
)
def test_a_foreign_host_or_origin_is_refused(client, run, headers):
    for path in ("/", "/static/app.js", "/api/overview"):
        assert client.get(path, headers=headers).status_code == 403
    assert client.post("/api/clusters/0", json={"name": "x"}, headers=headers).status_code == 403
    assert run.clusters()[0].state == "undecided"


def test_its_own_page_is_answered_through_a_tunnel_too(client):
    response = client.get("/", headers={"Host": "localhost:9", "Origin": "http://localhost:9"})
    assert response.status_code == 200
    assert "default-src 'self'" in response.headers["Content-Security-Policy"]


def test_it_listens_on_loopback_and_explains_a_taken_port(run, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(RelclustError, match=f"port {port}.*another --port"):
            server.Explorer(run, port=port)
        monkeypatch.setattr(server, "USUAL_PORT", port)
        with server._listen(None) as listener:
            assert listener.getsockname()[0] == "127.0.0.1"
            assert listener.getsockname()[1] != port


def test_a_stale_tab_cannot_decide(client, run):
    stale = {"generation": client.get("/api/overview").json()["generation"]}
    candidate = run.members(0)[0].candidate_id
    assert client.post("/api/thresholds", json={"min_size": 25}).status_code == 200
    for response in (
        client.post("/api/clusters/0", json={"name": "x"}, headers=stale),
        client.post(f"/api/candidates/{candidate}", json={"verdict": "true"}, headers=stale),
        client.get("/api/clusters/0", headers=stale),
    ):
        assert "have changed" in response.json()["error"]
    assert client.get("/api/decisions").json()["total"] == 0


def test_progress_is_sent_only_when_it_has_changed(client, run):
    since = {"since": client.get("/api/progress").json()["stamp"]}
    assert client.get("/api/progress", params=since).json() is None
    run.decide(2, reject=True)
    assert client.get("/api/progress", params=since).json()["verdicts"]["2"]["state"] == "rejected"


@pytest.mark.parametrize(
    ("path", "body", "words"),
    [
        ("clusters/9", {"name": "x"}, "no cluster 9"),
        ("clusters/0", {"name": " "}, "name is empty"),
        ("candidates/1", {"verdict": "maybe"}, "not one of"),
        ("undo", {"decision": "gone"}, "no such decision"),
        ("thresholds", {"drop_threshold": 7}, "at most 1"),
        ("thresholds", {"min_size": "many"}, "min_size"),
        ("rules/preview", {"rule": {"label": "x", "betwen": []}}, "use between"),
        ("rules/propose", {"rules": [], "precision": 0.8}, "Name a cluster"),
        ("rules", {"rules": [RULE, RULE], "version": ""}, "Rename"),
    ],
)
def test_bad_requests_say_what_is_wrong(client, path, body, words):
    response = client.post(f"/api/{path}", json=body)
    assert 400 <= response.status_code < 500
    assert words in response.json()["error"]


def test_rules_that_were_changed_elsewhere_are_not_overwritten(client, run):
    version = client.get("/api/rules").json()["version"]
    assert client.post("/api/rules", json={"rules": [RULE], "version": version}).status_code == 200
    refused = client.post("/api/rules", json={"rules": [], "version": version})
    assert "changed elsewhere" in refused.json()["error"]
    assert [rule.id for rule in RuleSet.from_disk(run.rules_path)] == ["a"]
    assert client.get("/api/rules/coverage").json() == [1, 0, 0, 0]


def test_the_server_starts_without_spacy():
    code = "import sys, spacy_relclust.explorer.server; sys.exit('spacy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
