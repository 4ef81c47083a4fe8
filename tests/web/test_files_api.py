import base64
import json

import pytest

from exact2048 import Game, records
from exact2048.api import File, Request
from exact2048.api.routes import audit as audit_routes
from exact2048.errors import InputError
from tests.web.helpers import SMALL_GAME, played, with_file


def test_the_real_games_get_their_published_scores_and_replay_to_them(api, public):
    expected = json.loads((public / "expected.json").read_text())
    assert len(expected) >= 8
    for name, game in expected.items():
        data = (public / name).read_bytes()
        [audit] = api.post("/api/files/audit", content=data).json()["audits"]
        assert (audit["score"], audit["moves"], audit["fours"]) == (game["score"], game["moves"], game["fours"])
        assert api.post("/api/files/replay", content=data).json()["scores"][-1] == game["score"]


def test_a_replay_leaves_out_the_moves_that_were_undone(library):
    view, game = played(library, 9, size=(2, 5))
    view = library.undo(view.id, view.revision)
    library.move(view.id, view.revision, view.legal[-1])
    game.undo()
    game.move(view.legal[-1])
    replay = audit_routes.replay(with_file(records.encode(library.record(view.id)).data))
    tiles = [1 << exponent if exponent else 0 for exponent in base64.b64decode(replay["exponents"])]
    assert len(tiles) == 10 * 10
    assert tiles[:10] == [tile for row in Game((2, 5), 7).board.rows for tile in row]
    assert tiles[-10:] == [tile for row in game.board.rows for tile in row]
    assert replay["directions"] == "".join(str(direction.value) for direction, _ in game.history)


def test_a_name_is_a_label_and_never_a_path(api, tmp_path):
    (tmp_path / "game.json").write_bytes(SMALL_GAME)
    path = str(tmp_path / "game.json")
    for body in [b"", path.encode()]:
        assert api.post("/api/files/audit", params={"name": path}, content=body).json()["verdict"] == "unreadable"
        for route in ["replay", "import"]:
            assert api.post(f"/api/files/{route}", params={"name": path}, content=body).status_code == 422


def test_every_row_of_a_table_is_counted_and_the_gravest_are_kept(monkeypatch):
    monkeypatch.setattr("exact2048.forensics.audits.case.MOST_LISTED", 2)
    rows = [f"2048 16 4 2,{score}" for score in [20160, 20160, 20528, 20160, 20161]]
    result = audit_routes.audit(with_file("\n".join(["board,score", *rows]).encode(), "claims.csv"))
    assert (result["total"], result["verdict"]) == (5, "impossible")
    assert [(audit["row"], audit["verdict"]) for audit in result["audits"]] == [
        (6, "impossible"),
        (4, "unlikely"),
        (2, "consistent"),
        (3, "consistent"),
    ]


def test_unreadable_rows_hide_no_false_claim():
    table = "name,board,score\n" + "A,64 300,12\n" * 1200 + "B,2048 16 4 2,20161\n"
    request = with_file(table.encode(), "claims.csv", score_column="score")
    assert audit_routes.audit(request)["audits"][-1]["verdict"] == "impossible"
    case = audit_routes.case(request)
    assert (case["results"][-1]["row"], case["counts"]) == (1202, {"impossible": 1, "unreadable": 1200})
    assert len(case["results"]) == 1001 and "Only the first 1,000" in " ".join(case["notes"])


def test_a_dropped_folder_is_read_as_the_command_reads_it():
    earlier = audit_routes.report(with_file(SMALL_GAME, **{"as": "csv"})).body
    files = {"d/game.json": SMALL_GAME, "d/.DS_Store": b"\0", "d/audit.csv": earlier}
    case = audit_routes.case(Request({}, tuple(File(data, name) for name, data in files.items())))
    assert [result["file"] for result in case["results"]] == ["d/game.json"] and "d/audit.csv" in case["notes"][-1]


def test_a_table_in_the_page_never_reads_the_servers_disk(tmp_path):
    (tmp_path / "game.json").write_bytes(SMALL_GAME)
    table = f"score,replay\n4,game.json\n4,{tmp_path / 'game.json'}\n".encode()
    assert audit_routes.case(with_file(table, str(tmp_path / "claims.csv")))["counts"]["unreadable"] == 2


@pytest.mark.parametrize(
    "fields",
    [
        {"alpha": "often"},
        {"alpha": "nan"},
        {"pool": "somehow"},
        {"pool": "all", "attempts": "0"},
        {"claims": ["game"]},
        {"claims": {"game": {"score": 4}}},
        {"tables": {"game": {"": "score"}}},
        {"tables": {"game": {"": {"score_column": 4}}}},
        {"encoding": "klingon"},
        {"only": 7},
        {"only": -1},
        {"as": "pdf"},
    ],
)
def test_bad_settings_are_refused_in_words(fields):
    with pytest.raises(InputError):
        audit_routes.report(with_file(SMALL_GAME, **fields))


def test_a_table_without_rows_is_unreadable():
    assert audit_routes.audit(with_file(b"board,score\n", "claims.csv"))["verdict"] == "unreadable"


def test_the_viewer_refuses_a_position_and_a_game_past_its_limit(monkeypatch):
    with pytest.raises(InputError, match="without moves"):
        audit_routes.replay(with_file(b"0000000000000121"))
    monkeypatch.setattr("exact2048.forensics.audits.positions.MOST_CELLS", 160)
    with pytest.raises(InputError, match="up to 10 moves"):
        audit_routes.replay(with_file(SMALL_GAME))
