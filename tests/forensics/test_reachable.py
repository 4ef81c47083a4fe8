"""Verdicts on claims, held against every position that games on small boards reach, and against played games."""

from functools import cache, lru_cache
from itertools import combinations, product

import pytest

from exact2048 import Board, Game, records
from exact2048.forensics import frames, judge_claim
from exact2048.forensics.scores import backward, conditions
from exact2048.rules.board import slide_line
from exact2048.rules.identity import Terms
from exact2048.rules.policies import choose


@cache
def reachable(size):
    """Every board of this size that a game can show, with all of its scores."""
    empty, layers, found = Board.empty(size), {}, {}
    for (one, other), a, b in product(combinations(product(*map(range, size)), 2), (2, 4), (2, 4)):
        layers.setdefault(a + b, {})[empty.place(one, a).place(other, b)] = {0}
    while layers:
        mass = min(layers)
        for board, scores in layers.pop(mass).items():
            found[board] = scores
            for slide in map(board.slide, board.legal_moves()):
                later = {score + slide.gain for score in scores}
                for cell, tile in product(slide.board.empty_cells(), (2, 4)):
                    layers.setdefault(mass + tile, {}).setdefault(slide.board.place(cell, tile), set()).update(later)
    return found


def all_boards(size):
    rows, columns = size
    for cells in product(range(rows * columns + 2), repeat=rows * columns):
        if any(cells):
            yield Board.from_exponents(cells[row * columns : (row + 1) * columns] for row in range(rows))


@pytest.mark.parametrize(("size", "count"), [((2, 2), 4560), ((1, 2), None)])
def test_on_the_smallest_boards_exactly_the_reachable_claims_pass(size, count):
    passed = {}
    for board in all_boards(size):
        top = Terms.of(board.tiles).score(0)
        scores = range(top + 4, max(-1, top - sum(board.tiles) - 5), -4) if min(board.tiles) <= 4 else [top]
        if fitting := {score for score in scores if judge_claim(board, score).verdict != "impossible"}:
            passed[board] = fitting
    assert passed == reachable(size)
    assert count in (None, sum(map(len, passed.values())))


@pytest.mark.slow
def test_on_2x3_few_unreachable_claims_pass(monkeypatch):
    """Of a reachable board's scores, the lowest and the highest are tried. The cache changes only the time taken."""
    earlier_boards = backward._earlier_boards
    monkeypatch.setattr(backward, "_earlier_boards", lru_cache(2**14)(lambda *given: list(earlier_boards(*given))))
    size, truth, tried, passed = (2, 3), reachable((2, 3)), 0, 0
    for board in all_boards(size):
        tiles, scores, top = board.tiles, truth.get(board, set()), Terms.of(board.tiles).score(0)
        if scores:
            assert all(backward.may_be_reached(board, (top - score) // 4) for score in {min(scores), max(scores)})
        if backward.follows_a_slide(board) and not any(conditions.tile_faults(tiles, size)):
            fewest, most = conditions.possible_fours(tiles, size)
            unreachable = [fours for fours in range(fewest, most + 1) if top - 4 * fours not in scores]
            tried += len(unreachable)
            passed += sum(backward.may_be_reached(board, fours) for fours in unreachable)
    assert (len(truth), sum(map(len, truth.values()))) == (85_844, 2_514_259)
    assert tried == 2_621_781 and passed <= 234_639  # as measured, for docs/scores.md


@pytest.mark.parametrize("length", [1, 2, 3, 4, 5])
def test_the_lines_before_a_line_are_all_that_slide_to_it(length):
    before = {}
    for line in product((0, 2, 4, 8), repeat=length):
        before.setdefault(slide_line(line).tiles, set()).add(line)
    for count in range(length + 1):
        for tiles in product((2, 4, 8), repeat=count):
            slid = tiles + (0,) * (length - count)
            assert sorted(backward._lines_before(slid)) == sorted(before.get(slid, ()))


@pytest.mark.parametrize("size", [(2, 2), pytest.param((2, 3), marks=pytest.mark.slow)])
def test_no_reachable_list_top_tile_or_score_is_called_impossible(size):
    pairs = {(board.tiles, score) for board, scores in reachable(size).items() for score in scores}
    assert all(judge_claim(tiles, score, size=size).verdict != "impossible" for tiles, score in pairs)
    for top, score in {(top, score) for tiles, score in pairs for top in (tiles[0], None)}:
        assert judge_claim(None, score, top_tile=top, size=size).verdict != "impossible"
    cap = max(score for _, score in pairs)
    assert judge_claim(None, cap + 4, size=size).verdict == "impossible"


@pytest.mark.parametrize("alpha", [0.001, 0.05, 0.5])
@pytest.mark.parametrize("size", [(2, 2), pytest.param((2, 3), marks=pytest.mark.slow)])
def test_a_claim_without_a_board_is_unlikely_only_if_every_board_that_fits_it_is(size, alpha):
    pairs = {(board.tiles, score) for board, scores in reachable(size).items() for score in scores}
    ordinary = [pair for pair in pairs if judge_claim(*pair, size=size, alpha=alpha).verdict == "consistent"]
    for top, score in {(top, score) for tiles, score in ordinary for top in (tiles[0], None)}:
        assert judge_claim(None, score, top_tile=top, size=size, alpha=alpha).verdict == "consistent"


@pytest.mark.parametrize(
    ("score", "top_tile", "verdict"),
    [
        (1_358_260, 65_536, "consistent"),
        (3_866_948, None, "consistent"),
        (3_866_949, 131_072, "impossible"),
        (3_932_100, None, "unlikely"),
        (3_932_104, None, "impossible"),
        (-4, None, "impossible"),
        (20_000, 4096, "impossible"),
        (18_428, 2048, "impossible"),
        (18_432, 2048, "unlikely"),
        (20_000, 2048, "consistent"),
        (159_748, 2048, "consistent"),
        (159_752, 2048, "impossible"),
        (3_900_000, 262_144, "impossible"),
    ],
)
def test_a_score_alone_or_with_its_top_tile(score, top_tile, verdict):
    found = judge_claim(None, score, top_tile=top_tile, size=4)
    assert found.verdict == verdict
    if score < 2_000_000:  # above that, only a stated size accuses
        reasons = judge_claim(None, score, top_tile=top_tile).reasons
        assert "4x4 board was assumed" in [one for one in reasons if not one.startswith("Twice this score")][-1]
    assert ("shows very little" in found.caveat) == (verdict != "impossible")


def rejected(size, games, moves):
    """Of the positions of some games, from their openings on: how many there are, and those that are rejected."""
    count, found = 0, []
    for index in range(games):
        game = Game(size, seed=10, index=index)
        while True:
            count += 1
            if not backward.may_be_reached(game.board, game.fours):
                found.append(game.board)
            if game.over or game.moves == moves:
                break
            game.move(choose(game, ("random", "greedy", "corner")[index % 3]))
    return count, found


def rejected_in_replay(path, step):
    record = records.read_record(path)
    boards, scores = frames(record)
    for exponents, score in zip(boards[::step], scores[::step].tolist(), strict=True):
        board = Board.from_exponents(exponents.reshape(record.size))
        if not backward.may_be_reached(board, int(Terms.of(board.tiles).fours(score))):
            yield board


@pytest.mark.parametrize("size", [(4, 4), (2, 3), (2, 4), (3, 3), (3, 5), (5, 5), (8, 8), (16, 16), (1, 7)])
def test_no_position_of_a_played_game_is_rejected(size):
    assert rejected(size, games=6 if max(size) < 8 else 1, moves=150)[1] == []


def test_no_position_of_a_long_game_is_rejected(data):
    assert not list(rejected_in_replay(data / "long-a.vrs", step=47))


@pytest.mark.slow
def test_none_of_a_million_played_positions_is_rejected(data):
    runs = [((4, 4), 3500, None), ((4, 4), 10_000, 4), ((3, 3), 2500, None), ((2, 4), 2000, None), ((3, 4), 1000, None)]
    counts, found = zip(*(rejected(*run) for run in [*runs, ((5, 5), 60, 1000), ((8, 8), 10, 1000)]), strict=True)
    print(f"{sum(counts) + 119_148:,} positions")
    assert not any(found) and sum(counts) + 119_148 >= 10**6
    assert not [board for name in ("long-a.vrs", "long-b.vrs") for board in rejected_in_replay(data / name, step=1)]
