"""The table of routes, without a server or a browser."""

import json
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

from exact2048.api import File, Request, download, limits, table
from exact2048.api.requests import MANY_FILES
from exact2048.errors import InputError
from tests.web import samples

AS_IN_A_BROWSER = """
import _thread, json, pickle, sys

def no_threads(*_, **__):
    raise RuntimeError("can't start new thread")

_thread.start_new_thread = _thread.start_joinable_thread = no_threads
sys.modules.pop("threading", None)
sys.modules.update(dict.fromkeys(sys.argv[1:]))  # importing any of these now fails

from exact2048.library import Library
from exact2048.api import File, Request, table
from exact2048.api.responses import refusal_of
from exact2048.errors import InputError

with Library() as library:
    for method, path, fields, files in pickle.load(sys.stdin.buffer):
        route = table.find(method, path)
        in_path = route.read(path, "", "application/json", b"{}").fields
        request = Request({**(fields or {}), **in_path}, tuple(File(files[name], name) for name in files or {}))
        response = ()
        try:
            for step in route.steps:
                response = route.run(step, request, None if step == "analysis" else library, response)
        except InputError as error:
            response = refusal_of(error)
        print(json.dumps([route.method, route.path, response.status, response.body[:200].decode("latin-1")]))
"""
ABSENT = ["numba", "llvmlite", "scipy", "PIL", "matplotlib", "starlette", "jinja2", "anyio", "typer", "rich"]


def answered_without(modules, requests, refused=()):
    command = [sys.executable, "-c", AS_IN_A_BROWSER, *modules]
    done = subprocess.run(command, input=pickle.dumps([*requests, *refused]), capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    answers = [json.loads(line) for line in done.stdout.splitlines()]
    assert [answer for answer in answers[: len(requests)] if answer[2] not in (200, 204)] == []
    assert [answer for answer in answers[len(requests) :] if answer[2] != 422] == []
    return {(method, path) for method, path, *_ in answers}


def test_every_route_works_with_no_threads_and_numpy_as_the_only_compiled_library():
    answered = answered_without(ABSENT, samples.PLAYING + samples.ANALYSING + samples.NOT_ALIKE, samples.REFUSED)
    assert answered == {(route.method, route.path) for route in table.all_routes()}


def test_playing_needs_none_of_the_packages_that_the_site_loads_later():
    later = ["numpy", "bs4", "openpyxl", "exact2048.pictures", "exact2048.players.weights"]
    assert ("POST", "games/{game}/move") in answered_without(ABSENT + later, samples.PLAYING)


def test_the_docs_list_every_route():
    text = (Path(__file__).parents[2] / "docs" / "server.md").read_text(encoding="utf-8")
    assert [route for route in table.all_routes() if f"`{route.method} /api/{route.path}`" not in text] == []


@pytest.mark.parametrize(
    ("method", "path", "status"),
    [("GET", "nowhere", 404), ("GET", "score", 405), ("PUT", "games", 405), ("GET", "games/one", 422)],
)
def test_a_request_for_no_route_is_refused_in_words(client, method, path, status):
    response = client.request(method, f"/api/{path}")
    assert (response.status_code, bool(response.json()["remedy"])) == (status, True)


def test_json_that_a_form_on_another_site_could_send_is_refused(client, local_library):
    assert client.post("/api/games", content=b"{}", headers={"Content-Type": "text/plain"}).status_code == 422
    assert not local_library.games()


def read(header, data=b""):
    body = json.dumps(header).encode() + b"\n" + data
    return table.find("POST", "files/audit").read("files/audit", "a=query&b=query", MANY_FILES, body)


def test_many_files_arrive_whole_with_their_options():
    listed = [{"name": "Zoë\n", "size": 3}, {"name": "empty", "size": 0}, {"size": 1}]
    request = read({"files": listed, "b": [1]}, b"\n\r\xffz")
    assert request.files == (File(b"\n\r\xff", "Zoë\n"), File(b"", "empty"), File(b"z", "file"))
    assert request.fields == {"a": "query", "b": [1]}


@pytest.mark.parametrize(
    "files",
    [None, [1], [{"size": 1}], [{"size": 3}], [{"size": 3}, {"size": -1}], [{"size": 2, "name": 5}], [{"size": "x"}]],
)
def test_a_list_of_files_that_does_not_fit_its_body_is_refused(files):
    with pytest.raises(InputError):
        read({"files": files}, b"ab")


def test_the_number_of_files_is_limited():
    with pytest.raises(InputError, match="limit of 10,000"):
        read({"files": [{"size": 0}] * (limits.MAX_FILES + 1)})


@pytest.mark.parametrize("value", [True, 1.5, "", "1e3", [1]])
def test_only_a_whole_number_is_an_integer(value):
    with pytest.raises(InputError, match="revision: it must be a whole number"):
        Request({"revision": value}).integer("revision")


def test_the_name_of_a_download_cannot_break_its_header():
    header = download(b"", 'ë"\r\n.csv').headers["Content-Disposition"]
    assert header == "attachment; filename*=UTF-8''%C3%AB%22%0D%0A.csv"
