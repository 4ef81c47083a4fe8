"""The app is called in this process, so the names and addresses here are only text in a header."""

import pytest
from starlette.testclient import TestClient

from exact2048.api import limits
from exact2048.web.app import create_app
from exact2048.web.guards import Hosts, RateLimit
from exact2048.web.workers import Workers


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST:2048", "127.0.0.1:80", "[::1]:2048"])
def test_loopback_names_are_answered(client, host):
    assert client.get("/", headers={"Host": host}).status_code == 200


@pytest.mark.parametrize("host", ["other.test", "localhost.other.test", "127.0.0.1.other.test", "localhost@x.test", ""])
def test_a_foreign_host_is_refused_with_the_remedy(client, local_library, host):
    response = client.post("/api/games", json={}, headers={"Host": host})
    assert (response.status_code, response.json()["place"]) == (403, "Host")
    assert "--allow-host" in response.json()["remedy"]
    assert not local_library.games()


def test_a_server_open_to_the_network_answers_to_addresses_and_to_listed_names_only():
    hosts = Hosts(["Desk.test"], any_address=True)
    assert all(host in hosts for host in ["192.0.2.7:2048", "[2001:db8::1]", "desk.test:2048"])
    assert "other.test" not in hosts


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://other.test"},
        {"Origin": "http://127.0.0.1:9"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_another_site_can_neither_read_nor_act(client, local_library, headers):
    assert client.post("/api/games", json={}, headers=headers).status_code == 403
    assert client.get("/api/games", headers=headers).status_code == 403
    assert not local_library.games()


def test_the_page_itself_may_act_and_another_site_may_link_to_it(client):
    own = {"Origin": "http://127.0.0.1", "Sec-Fetch-Site": "same-origin"}
    assert client.post("/api/games", json={}, headers=own).status_code == 200
    assert client.get("/", headers={"Sec-Fetch-Site": "cross-site"}).status_code == 200


@pytest.mark.parametrize("path", ["/", "/static/js/main.js", "/api/games", "/nowhere"])
def test_every_response_forbids_foreign_and_inline_content(client, path):
    headers = client.get(path).headers
    policy = dict(rule.split(" ", 1) for rule in headers["Content-Security-Policy"].split("; "))
    assert policy["default-src"] == policy["frame-ancestors"] == "'none'"
    assert policy["script-src"] == policy["style-src"] == policy["connect-src"] == "'self'"
    assert headers["X-Content-Type-Options"] == "nosniff"


@pytest.mark.parametrize("path", ["/app.py", "/static/%2e%2e/app.py", "/static/..%2fapp.py"])
def test_nothing_but_the_static_folder_is_served(client, path):
    assert client.get(path).status_code == 404


def test_a_large_body_is_refused_before_its_route_runs(client, local_library):
    response = client.post("/api/games", json={"padding": "x" * limits.MAX_JSON_BYTES})
    assert (response.status_code, response.json()["cause"]) == (413, "it is larger than 64 KB")
    assert not local_library.games()


def test_a_file_has_a_larger_limit_which_its_refusal_names(client, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UPLOAD_BYTES", 2**20)
    assert client.post("/api/files/import", content=b"x" * 2**20).status_code == 422
    response = client.post("/api/files/import", content=b"x" * (2**20 + 1))
    assert response.status_code == 413
    assert "limit of 1 MB" in response.json()["message"]


def test_a_body_of_unknown_length_is_refused(client):
    assert client.post("/api/files/audit", content=iter([b"x"])).status_code == 411


@pytest.mark.parametrize("experiment", ["spawn", "opening"])
@pytest.mark.parametrize("count", ["0", "10,000,001"])
def test_n_is_limited(client, experiment, count):
    response = client.post(f"/api/lab/{experiment}", json={"count": count})
    assert (response.status_code, response.json()["remedy"]) == (422, "Use a whole number from 1 to 10,000,000")


def test_a_client_gets_its_burst_and_then_its_rate():
    now = 0.0
    rate = RateLimit(per_second=4, burst=3, clock=lambda: now)
    assert [rate.allows("a") for _ in range(4)] == [True, True, True, False]
    assert rate.allows("b")
    now = 0.5
    assert [rate.allows("a") for _ in range(3)] == [True, True, False]
    now = 1000.0
    assert sum(rate.allows("a") for _ in range(10)) == 3


def test_too_many_requests_are_told_to_wait(local_library, monkeypatch):
    monkeypatch.setattr(limits, "REQUESTS_PER_SECOND", 0.001)
    monkeypatch.setattr(limits, "REQUEST_BURST", 2)
    client = TestClient(create_app(local_library, Hosts(), Workers(), Workers()), base_url="http://localhost")
    responses = [client.get("/api/games") for _ in range(3)]
    assert [response.status_code for response in responses] == [200, 200, 429]
    assert responses[-1].headers["Retry-After"] == "1"
