import logging
import random
import zipfile

import pytest

from exact2048 import Board, InputError
from exact2048.players import hint, solve
from exact2048.players.tables import layers, solving, sweep
from exact2048.players.tables.files import Damaged, board_table
from exact2048.players.tables.solved import read_layer
from tests.players import reference


def never(*arguments):
    raise AssertionError("the board was solved again")


@pytest.mark.parametrize("size", [(1, 2), (1, 3), (4, 1), (2, 2), pytest.param((2, 3), marks=pytest.mark.slow)])
def test_a_solution_is_that_of_a_plain_recursion(size):
    solution, openings = solve(size), reference.openings(size)
    mean = sum(chance * max(reference.points_to_come(board).values(), default=0) for board, chance in openings)
    assert solution.mean_score == pytest.approx(mean, rel=1e-12)

    tiles = [2**exponent for exponent in range(3, size[0] * size[1] + 3)]
    chances = {tile: sum(chance * reference.chance_of(tile, board) for board, chance in openings) for tile in tiles}
    assert solution.tile_chances == pytest.approx({tile: chance for tile, chance in chances.items() if chance})

    def images(board):
        turned = [reference.transposed(board)] if size[0] == size[1] else []
        return frozenset(image for start in [board, *turned] for image in reference.mirrors(start))

    assert solution.positions == len(set(map(images, reference.reachable(size))))


def test_the_published_figures_of_the_small_boards():
    assert solve(2).mean_score == pytest.approx(66.96414946, abs=5e-9)
    assert solve(2).tile_chances[32] == pytest.approx(0.08288728907, abs=5e-12)
    assert solve((2, 3)).positions == 21_752


@pytest.mark.slow
def test_the_published_figures_of_2x4():
    solution = solve((2, 4))
    assert (solution.positions, round(solution.mean_score)) == (4_980_767, 2_642)


@pytest.mark.slow
def test_the_published_figures_of_3x3():
    solution = solve(3)
    assert (solution.positions, round(solution.mean_score, 2)) == (48_713_519, 5_468.49)
    assert [round(solution.tile_chances[tile], 6) for tile in (512, 1024)] == [0.736774, 0.011338]


def test_threads_change_nothing(monkeypatch):
    alone = solve((2, 3))
    alone.table.unlink()
    monkeypatch.setattr(sweep, "_PART", 10)
    monkeypatch.setattr(sweep, "usable_cores", lambda: 3)
    assert solve((2, 3)) == alone


def test_progress_adds_up_to_two_steps_for_each_layer():
    amounts = []
    solve(2, progress=amounts.append)
    assert sum(amounts) == 2 * len(layers.masses((2, 2)))


def test_after_solving_a_hint_is_exact_on_every_board_that_a_game_reaches():
    assert not hint(Board.parse("2,2/0,0")).exact
    solve(2)
    for board in random.Random(0).sample(sorted(reference.reachable((2, 2)), key=str), 150):
        found = hint(board, horizon=1)
        assert found.exact
        assert found.values == pytest.approx(reference.points_to_come(board))


@pytest.mark.parametrize("text", ["2,0/0,0", "16,16/0,2", "64,32,16/8,2,0", "64,32/8,16/4,0", "64,64,32/2,4,8"])
def test_a_hint_is_exact_off_the_table_and_on_a_transposed_board(text):
    board = Board.parse(text)
    solve(sorted(board.size))
    found = hint(board)
    assert found.exact
    assert found.values == pytest.approx(reference.points_to_come(board))


@pytest.mark.parametrize("text", ["65536,2,0/0,0,0", "128,0,0/0,0,128"])
def test_a_board_far_from_any_game_gets_estimates(text):
    solve((2, 3))
    found = hint(Board.parse(text))
    assert found.values
    assert not found.exact


def test_a_table_is_used_again_also_for_the_transposed_board(monkeypatch):
    first = solve((2, 3))
    monkeypatch.setattr(sweep, "Sweep", never)
    assert solve((2, 3)) == first
    assert (solve((3, 2)).size, solve((3, 2)).mean_score) == ((3, 2), first.mean_score)


def wrong_value(path):
    with zipfile.ZipFile(path) as archive:
        points = archive.read("4.points")
    path.write_bytes(path.read_bytes().replace(points, bytes(len(points))))


def other_version(path):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content.replace(b'"version": 1', b'"version": 0'))


DAMAGE = {
    "empty": lambda path: path.write_bytes(b""),
    "cut": lambda path: path.write_bytes(path.read_bytes()[:-100]),
    "wrong value": wrong_value,
    "other version": other_version,
    "other size": lambda path: solve((1, 3)).table.replace(path),
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("use", [lambda: solve(2), lambda: hint(Board.parse("2,2/0,0"))], ids=["solve", "hint"])
def test_a_damaged_table_is_built_again(damage, use, caplog, monkeypatch):
    path, right = solve(2).table, use()
    DAMAGE[damage](path)
    with caplog.at_level(logging.WARNING):
        assert use() == right
    assert "damaged" in caplog.text
    monkeypatch.setattr(sweep, "Sweep", never)
    assert use() == right


def test_no_wrong_byte_gives_a_wrong_table():
    def read():
        table = board_table((1, 2))
        return [[part.tolist() for part in read_layer(table, mass)] for mass in layers.masses((1, 2))]

    path = solve((1, 2)).table
    whole, right, noticed = path.read_bytes(), read(), 0
    for place in range(len(whole)):
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 14]) + whole[place + 1 :])
        try:
            assert read() == right
        except Damaged:
            noticed += 1
    assert noticed > len(whole) / 3


def test_an_interrupted_write_leaves_no_file(monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr(zipfile.ZipFile, "writestr", interrupt)
    with pytest.raises(KeyboardInterrupt):
        solve(2)
    assert list(board_table((2, 2)).path.parent.iterdir()) == []


def test_the_answer_is_given_even_if_the_table_cannot_be_kept(home, caplog):
    (home / "cache").write_text("a file, where the folder should be")
    solution = solve(2)
    assert (solution.table, round(solution.mean_score)) == (None, 67)
    assert "not kept" in caplog.text


@pytest.mark.parametrize("size", [(2, 5), (3, 4), (4, 4), (1, 11), (16, 16)])
def test_a_large_board_is_refused_before_any_work(size, monkeypatch):
    monkeypatch.setattr(sweep, "Sweep", never)
    with pytest.raises(InputError, match=r"too large.*positions.*GB.*hours"):
        solve(size)


@pytest.mark.parametrize(
    ("size", "count"), [((2, 3), 21_752), ((2, 4), 4_980_767), ((3, 3), 48_713_519), ((4, 3), 1_152_817_492_752)]
)
def test_the_estimate_is_within_a_factor_of_two_of_the_published_counts(size, count):
    assert 0.5 < 10 ** solving.log10_positions(size) / count < 2


def test_the_estimate_for_a_single_line():
    assert 0.5 < 10 ** solving.log10_positions((1, 5)) / solve((1, 5)).positions < 2
