"""Screenshots in `score` and `compare`. The reader is replaced here: tests/pictures holds it to real pictures."""

import json

import pytest

from exact2048 import Board
from exact2048.pictures.reading import Number, PictureReading
from exact2048.records.formats import picture

B1320 = "0,4,2,4/0,2,8,4/4,8,32,4/16,64,128,16"


@pytest.fixture
def shot(tmp_path, monkeypatch):
    """Write a file that is recognised as a PNG, and that reads as this board and score."""
    readings = {}
    monkeypatch.setattr(picture, "read", readings.__getitem__)

    def write(name, board, score, doubtful=False):
        data = b"\x89PNG\r\n\x1a\n" + name.encode()
        cells = tuple(tuple(Number(tile, None) for tile in row) for row in Board.parse(str(board)).rows)
        readings[data] = PictureReading(9, 9, cells, None if score is None else Number(score, None, doubtful))
        (tmp_path / name).write_bytes(data)
        return tmp_path / name

    return write


def answer(cli, *arguments):
    result = cli(*arguments, "--json")
    return result.exit_code, json.loads(result.stdout)


def test_score_shows_what_it_read_and_what_a_picture_does_not_prove(cli, shot):
    status, found = answer(cli, "score", path := shot("a.png", B1320, 1320))
    assert (status, found["format"], found["board"], found["fours"]) == (0, "picture", B1320, 11)
    text = cli("score", path, "1,322").stdout
    assert "as typed: 1,322" in text and "impossible" in text and "A picture proves nothing" in text


def test_a_doubtful_score_gets_no_verdict_until_it_is_typed(cli, shot):
    status, found = answer(cli, "score", path := shot("a.png", B1320, 1820, doubtful=True))
    assert (status, found["verdict"]) == (2, "unreadable")
    assert answer(cli, "score", path, 1320)[1]["verdict"] == "consistent"


def test_compare_explains_two_pictures_taken_a_move_apart(cli, shot, tmp_path):
    slide = Board.parse(B1320).slide("down")
    later = shot("b.png", slide.board.place((0, 0), 2), 1308 + slide.gain, doubtful=True)
    arguments = ["compare", shot("a.png", B1320, 1320), later]
    assert answer(cli, *arguments)[1]["verdict"] == "unreadable"
    status, found = answer(cli, *arguments, "--score-b", 1308 + slide.gain, "--report", page := tmp_path / "gap.html")
    assert (status, found["fours"], len(found["pictures"])) == (0, [11, 14], 2)
    assert "the gap was 12 = 4 x 3" in " ".join(found["reasons"])
    assert "A picture proves nothing" in page.read_text(encoding="utf-8")
