import json
import logging
import random
import shutil
import zipfile
from itertools import product

import pytest

from exact2048 import Board, Direction, InputError
from exact2048.players import Effort, choose, hint, solve_formation
from exact2048.players.effort import PLAY
from exact2048.players.tables.formations import building, lookup, solving, storage
from exact2048.players.tables.formations.recognition import Fit, _placements
from exact2048.players.tables.formations.shapes import Formation
from exact2048.show.terminal import as_text
from tests.players import reference

UP, RIGHT, DOWN, LEFT = Direction
SNAKE = Board.parse("16384,4096,1024,256/8192,2048,512,128/2,2,2,4/0,0,2,2")
SMALL = "0-9:10"
"""Six free cells, few enough for a plain recursion."""

KNOWN = [  # from a separate plain recursion; the first four agree with macroxue/2048-ai
    ("snake8", "ffffffff11120011", 128, {UP: 0.782203, RIGHT: 0.782384, LEFT: 0.782220}, RIGHT),
    ("snake8", "ffffffff11120011", 256, {UP: 0.124607, RIGHT: 0.124619, LEFT: 0.124619}, RIGHT),
    ("pdf8", "fff0fff0ff211111", 128, {UP: 0.811834, DOWN: 0.811003, LEFT: 0.771870}, UP),
    ("pdf8", "fff0fff0ff211111", 256, {UP: 0.172561, DOWN: 0.172394, LEFT: 0.163940}, UP),
    ("snake8", "ffffffff23461311", 128, {UP: 0.791326, RIGHT: 0.794831, LEFT: 0.820093}, LEFT),
]
KNOWN_LARGE = [
    pytest.param("L3", "fff0fff012110011", 64, {UP: 0.963236, LEFT: 0.724490}, UP, marks=pytest.mark.slow),
    pytest.param("442", "ffffff1012110011", 64, {UP: 0.968639, LEFT: 0.865007}, UP, marks=pytest.mark.slow),
]


def quick(board, **choice):
    return hint(board, effort=Effort(depth=1), horizon=1, **choice)


def never(*arguments):
    raise AssertionError("the formation was solved again")


@pytest.mark.parametrize(("name", "code", "goal", "chances", "best"), [KNOWN[0], KNOWN[3], *KNOWN_LARGE])
def test_a_table_gives_the_known_answers(name, code, goal, chances, best, monkeypatch):
    solve_formation(name, goal)
    monkeypatch.setattr(lookup, "Reachable", never)
    found = quick(Board.parse(code), formation=name, goal=goal)
    assert found.chances == pytest.approx(chances, abs=1e-6)
    assert (found.best_by_chance, found.goal, found.source) == (best, goal, name)


@pytest.mark.parametrize(("name", "code", "goal", "chances", "best"), KNOWN)
def test_a_small_formation_gives_them_with_no_table(name, code, goal, chances, best):
    found = quick(Board.parse(code), goal=goal)
    assert found.chances == pytest.approx(chances, abs=1e-6)
    assert (found.best_by_chance, found.source) == (best, name)


@pytest.mark.parametrize(
    ("text", "goal"), [(SMALL, 16), ("0-2,4-6,8-10,12,13:7,14", 8), ("0,1,2,3,4,7,8,11,12,15:5", 8)]
)
def test_any_position_of_any_formation_has_the_chances_of_a_plain_recursion(text, goal, monkeypatch):
    formation, draw = Formation.parse(text), random.Random(1)
    boards = []
    for _ in range(12):
        tiles = [
            2 ** (10 + cell) if cell in formation.walls else draw.choice([0, 2, 2, 4, 8, 16]) for cell in range(16)
        ]
        boards.append(Board([tiles[first : first + 4] for first in (0, 4, 8, 12)]))
    swept = [chances_of(board, formation, goal) for board in boards]
    monkeypatch.setattr(storage, "_BLOCK", 200)
    solve_formation(text, goal)
    monkeypatch.setattr(lookup, "Reachable", never)
    assert any(0 < chance < 1 for chances in swept for chance in chances.values())
    for board, without_table in zip(boards, swept, strict=True):
        expected = reference.formation_chances(board, formation.walls, formation.targets, goal)
        assert without_table == pytest.approx(expected, abs=1e-12)
        assert chances_of(board, formation, goal) == pytest.approx(expected, abs=1e-6)


def chances_of(board, formation, goal):
    """With the formation lying as it is written."""
    return lookup.formation_answer(Fit(_placements(formation)[0], goal), board).values


def images(board):
    """Each turn and mirror image, with what up, right, down and left become."""
    found = list(
        zip(
            reference.mirrors(board),
            [(UP, RIGHT, DOWN, LEFT), (DOWN, RIGHT, UP, LEFT), (UP, LEFT, DOWN, RIGHT), (DOWN, LEFT, UP, RIGHT)],
            strict=True,
        )
    )
    across = {UP: LEFT, LEFT: UP, RIGHT: DOWN, DOWN: RIGHT}
    return found + [(reference.transposed(image), [across[move] for move in moves]) for image, moves in found]


@pytest.mark.parametrize(
    ("board", "known"),
    [(SNAKE, KNOWN[0]), (Board.parse("16384,8192,1024,0/4096,2048,512,0/256,128,4,2/2,2,2,2"), KNOWN[2])],
)
def test_a_formation_is_recognised_in_every_turn_and_mirror_image(board, known):
    name, _, goal, chances, best = known
    for image, moves in images(board):
        found = quick(image)
        assert (found.source, found.goal, found.best_by_chance) == (name, goal, moves[best])
        assert found.chances == pytest.approx({moves[move]: chance for move, chance in chances.items()}, abs=1e-6)


@pytest.mark.parametrize(
    "text",
    [
        "16384,4096,1024,256/8192,2048,128,128/2,2,2,4/0,0,2,2",  # two walls can merge
        "16384,4096,1024,128/8192,2048,512,256/2,2,2,4/0,0,2,2",  # the smallest is beside no target
        "16384,4096,1024,256/8192,2048,512,128/64,64,64,32/16,0,2,2",  # the other tiles are too heavy
    ],
)
def test_a_board_that_only_resembles_a_formation_gets_an_estimate(text):
    found = quick(Board.parse(text))
    assert (found.goal, found.source) == (32768, "estimate")
    assert "exact" not in as_text(found.blocks())


def test_hints_and_autoplay_follow_a_table_where_it_does_better():
    """In 3,000 games from such rows, the search won 89%, and the table has 78%. In such a block they are level."""
    block = Board.parse("16384,8192,1024,2/4096,2048,512,0/256,128,64,4/32,8,8,8")
    found = hint(block)
    assert found.headline.startswith("Left: exactly") and choose(block) == found.best == found.best_by_chance
    rows = Board.parse("16384,8192,4096,2048/128,256,512,1024/4,2,2,2/2,2,0,0")
    assert hint(rows).headline.endswith("% to make 32768.")
    assert choose(rows) == choose(rows, PLAY.effort((4, 4), True))
    assert hint(rows, formation="snake8").headline == "Left: exactly 78.2% to make 128."


def test_a_large_formation_with_no_table_names_the_command():
    found = quick(Board.parse("8192,4096,2048,0/1024,512,256,0/2,4,2,2/0,0,2,2"))
    assert found.source == "estimate"
    assert "exact2048 solve --formation L3 --goal 256" in " ".join(as_text(found.blocks(), tips=True).split())


def test_a_formation_of_the_users_own_is_recognised_once_it_is_built(cli):
    board = Board.parse("16384,8192,4096,2048/256,128,512,1024/64,32,0,2/4,0,2,2")
    assert quick(board).source == "estimate"
    built = json.loads(cli("solve", "--walls", "6-15", "--targets", "5", "--goal", 32, "--json").stdout)
    assert (built["walls"], built["targets"]) == (list(range(10)), [10])
    expected = reference.formation_chances(board, tuple(range(10)), (10,), 32)
    assert quick(board).chances == pytest.approx(expected, abs=1e-6)


def test_the_count_of_positions_and_the_progress_are_exact_and_the_disk_is_a_bound():
    told = []
    solution = solve_formation("0-11:12", 8, progress=told.append)
    fillings = product([0, 2, 4, 8, 16, 32, 64], repeat=4)
    assert solution.positions == sum(told) == sum(0 < sum(tiles) <= 8 + 96 for tiles in fillings)
    assert solution.size <= solving.needs_of(Formation.parse("0-11:12"), 8).disk


def test_threads_change_nothing(monkeypatch):
    def parts():
        with zipfile.ZipFile(path := solve_formation(SMALL, 32).table) as archive:
            found = {name: archive.read(name) for name in archive.namelist()}
        path.unlink()
        return found

    alone = parts()
    monkeypatch.setattr(building, "_LEAST_PART", 10)
    monkeypatch.setattr(building, "usable_cores", lambda: 3)
    assert parts() == alone


DAMAGE = {
    "cut": lambda path: path.write_bytes(path.read_bytes()[:-100]),
    "wrong bytes": lambda path: path.write_bytes(path.read_bytes().replace(b"\x80\x3f", b"\x80\x3e")),
    "other goal": lambda path: solve_formation(SMALL, 8).table.replace(path),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_table_gives_no_wrong_chance_and_solve_builds_it_again(damage, caplog, monkeypatch):
    board = Board.parse("16384,8192,4096,2048/128,256,512,1024/64,16,8,8/4,0,2,2")
    path = solve_formation(SMALL, 16).table
    monkeypatch.setattr(lookup, "MOST_FREE_CELLS", 0)
    right = quick(board).chances
    assert right[LEFT] == 1
    DAMAGE[damage](path)
    with caplog.at_level(logging.WARNING):
        assert quick(board).source == "estimate"
    assert "is damaged" in caplog.text
    solve_formation(SMALL, 16)
    monkeypatch.setattr(building, "build", never)
    assert solve_formation(SMALL, 16).table == path
    assert quick(board).chances == right


def test_an_interrupted_build_leaves_no_file(home):
    def interrupt(amount):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        solve_formation(SMALL, 16, progress=interrupt)
    assert list((home / "cache" / "solved").iterdir()) == []


def test_what_cannot_fit_is_refused_before_any_work(monkeypatch):
    monkeypatch.setattr(building, "build", never)
    with pytest.raises(InputError, match=r"too large.*minutes.*GB of memory.*GB of disk"):
        solve_formation("0-3:4", 4096)
    usage = shutil.disk_usage(".")._replace(free=10**8)
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: usage)
    with pytest.raises(InputError, match="has only 100 MB free"):
        solve_formation("L3", 256)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["solve"], "a small board, or else a formation"),
        (["solve", "--formation", "L3"], "its goal"),
        (["solve", "3x3", "--formation", "L3", "--goal", 64], "a small board, or else"),
        (["solve", "--formation", "snake", "--goal", 64], "snake8, pdf8, L3, 442"),
        (["solve", "--formation", "snake8", "--goal", 100], "from 8 to 512"),
        (["solve", "--walls", "0-7", "--goal", 64], "walls and targets"),
        (["solve", "--walls", "0-7", "--targets", "7", "--goal", 64], "must be a free cell"),
        (["solve", "--walls", "0-7", "--targets", "16", "--goal", 64], "16 is not a cell"),
        (["solve", "--walls", "0,1", "--targets", "2", "--goal", 64], "14 cells free"),
        (["solve", "--walls", "7-0", "--targets", "9", "--goal", 64], "'7-0' is not a cell"),
        (["hint", str(SNAKE), "--formation", "pdf8"], "does not hold the formation pdf8"),
        (["hint", "2,2/0,0", "--goal", 64], "4x4"),
        (["hint", "ffffffff11120011", "--formation", "snake8"], "--goal"),
        (["hint", str(SNAKE), "--goal", 0], "goal"),
    ],
)
def test_bad_input_gets_one_message(cli, arguments, said):
    result = cli(*arguments, "--json")
    assert (result.exit_code, result.stdout) == (2, "")
    assert said in result.stderr
