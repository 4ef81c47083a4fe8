import json
import sqlite3

import pytest

from exact2048 import Game, records
from tests.web.helpers import played, start_from


def act(client, game, action, **details):
    return client.post(f"/api/games/{game['id']}/{action}", json={"revision": game["revision"], **details})


def test_a_seed_gives_the_game_of_the_reference_rules(client):
    seed = 2**64 - 1
    game, reference = client.post("/api/games", json={"size": "3x5", "seed": str(seed)}).json(), Game((3, 5), seed)
    for direction in ["left", "down", "right", "down"] * 8:
        game = act(client, game, "move", direction=direction).json()
        assert game["turn"]["moved"] == reference.move(direction).moved
        assert (game["board"], game["score"]) == (str(reference.board), reference.score)
    assert game["seed"] == "18446744073709551615"


def test_a_stale_action_is_refused_with_the_game_as_it_stands(client, local_library):
    view, reference = played(local_library, 3)
    for action in ["move", "undo", "keep-playing", "hint", "autoplay"]:
        response = act(client, {"id": view.id, "revision": 2}, action, direction="left")
        assert response.status_code == 409
        assert response.json()["game"]["board"] == str(reference.board)
    assert local_library.view(view.id).unranked == []


def test_there_is_no_hint_while_the_win_waits(client, local_library):
    game = act(client, start_from(local_library, "1024,1024/0,0").as_json(), "move", direction="left").json()
    assert game["paused"]
    for action in ["hint", "autoplay"]:
        assert act(client, game, action).json()["cause"] == "there is no move to make"
    assert not act(client, game, "keep-playing").json()["paused"]


def test_games_are_listed_resumed_and_deleted(client):
    first, second = (client.post("/api/games", json={}).json()["id"] for _ in range(2))
    assert [game["id"] for game in client.get("/api/games").json()] == [second, first]
    assert client.post("/api/games/resume", json={"id": first}).json()["id"] == first
    assert [game["id"] for game in client.get("/api/games?limit=1").json()] == [first]
    assert client.delete(f"/api/games/{first}").status_code == 204
    assert client.get(f"/api/games/{first}").status_code == 404
    assert client.post("/api/games/resume", json={}).json()["id"] == second
    assert [game["id"] for game in client.get("/api/games?deleted=true").json()] == [first]
    assert client.post(f"/api/games/{first}/restore", json={}).json()["deleted"] is None
    assert client.delete(f"/api/games/{first}?for_good=true").status_code == 204
    assert client.post(f"/api/games/{first}/restore", json={}).status_code == 404


def test_any_position_of_a_saved_game_is_practised_with_fresh_spawns(client, local_library):
    view, _ = played(local_library, 30)
    _, before = played(local_library, 19)
    game = client.post("/api/games/practice", json={"game": view.id, "move": 20}).json()
    assert (game["board"], game["score"], game["practice"]) == (str(before.board), before.score, True)
    assert game["seed"] != str(view.seed)
    assert "1 to 30" in client.post("/api/games/practice", json={"game": view.id, "move": 32}).json()["remedy"]


@pytest.mark.parametrize("format", records.SUFFIXES)
def test_an_export_holds_the_moves_and_says_what_it_lost(api, library, format):
    view, reference = played(library, 20)
    response = api.get(f"/api/games/{view.id}/export", params={"format": format})
    record = records.parse(response.content, "export").content
    assert list(record.directions) == [direction for direction, _ in reference.history]
    assert ("the seed" in json.loads(response.headers["Exact2048-Losses"])) == (record.seed is None)


@pytest.mark.parametrize(
    ("path", "body", "place"),
    [
        ("games", {"size": "9x9"}, "board side"),
        ("games", {"size": "big"}, "size"),
        ("games", {"seed": "-1"}, "seed"),
        ("games", {"seed": str(2**64)}, "seed"),
        ("games", {"seed": 5}, "seed"),
        ("games/1/move", {"revision": 0, "direction": "sideways"}, "direction"),
        ("games/1/move", {"direction": "up"}, "revision"),
        (f"games/{2**64}/undo", {"revision": 0}, "game"),
        ("lab/merge", {"row": "2 3"}, "row, cell 2"),
        ("lab/spawn", {"count": "many"}, "N"),
        ("score", {"board": "2", "size": "0"}, "board side"),
    ],
)
def test_bad_input_names_its_place(client, path, body, place):
    response = client.post(f"/api/{path}", json=body)
    assert (response.status_code, response.json()["place"]) == (422, place)


@pytest.mark.parametrize("body", [b"{", b"\xff", b"[]", b'{"size": "\\ud800"}'])
def test_a_body_that_is_not_the_json_asked_for_is_refused_in_words(client, body):
    response = client.post("/api/games", content=body, headers={"Content-Type": "application/json"})
    assert response.status_code in (400, 422)
    assert response.json()["remedy"]


def test_a_library_that_fails_is_reported_and_the_move_is_not_shown(client, local_library):
    view, _ = played(local_library, 0)
    connection = sqlite3.connect(local_library.path)
    connection.execute("PRAGMA user_version = 999")
    connection.close()
    response = act(client, view.as_json(), "move", direction="left")
    assert response.status_code == 503
    assert "newer exact2048" in response.json()["message"]
