import math
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from exact2048 import Board, Direction, InputError
from exact2048.players import Effort, hint
from exact2048.players.search import compiled, searcher_for
from exact2048.players.search.compiled import CompiledSearcher as Searcher
from exact2048.players.search.plain import PlainSearcher
from exact2048.players.search.searcher import TUNED
from exact2048.show.terminal import as_text
from tests.players import reference

UP, RIGHT, DOWN, LEFT = Direction
MIDGAME = Board.parse("8192,4096,1024,256/8,32,64,128/4,2,8,0/2,0,0,0")
OBLONG = Board.parse("1024,256,64,16/8,32,64,128/4,2,0,0")
FOUR_BY_FOUR = [
    str(MIDGAME),
    "2,4,8,16/4,8,16,32/8,16,32,64/128,128,4,2",
    "4,2,0,2/16,64,8,0/2,256,512,4/32768,32768,1024,2",
    "2,4,65536,65536/8,16,32768,4/0,2,32,64/4,8,2,0",
    "131072,32768,16384,16384/2,8,32,2/4,0,2,4/0,2,8,16",
]
OTHERS = [
    "262144,1099511627776,4/2,8,32/4,0,2/0,2,8",
    "2,4/0,2",
    "128,64,8/4,0,16/2,2,0",
    "2,4,8,16,32/0,2,2,0,64",
    "2,4/8,0/16,2/32,2/0,64",
    "2,0,4,4",
    "2,4,8,16,32/64,128,256,512,1024/2,4,8,16,32/64,2,0,512,4/2,4,8,8,32",
]
UNPRUNED = TUNED._replace(slack=math.inf)
HARD_PRUNED = TUNED._replace(slack=500, margin=0)


@pytest.mark.parametrize("text", OTHERS)
@pytest.mark.parametrize("weights", [TUNED, UNPRUNED, HARD_PRUNED], ids=["tuned", "unpruned", "hard-pruned"])
def test_values_are_those_of_a_plain_expectimax(text, weights, monkeypatch):
    monkeypatch.setattr(compiled, "TUNED", weights)
    board = Board.parse(text)
    for depth in range(1, 4 if weights is UNPRUNED else 5):
        found = Searcher(board.size, Effort(depth=depth)).answer(board)
        assert found.depth == depth
        assert found.values == pytest.approx(reference.expectimax(board, depth, weights), abs=1e-9)


@pytest.mark.parametrize("text", FOUR_BY_FOUR + OTHERS)
def test_risks_are_those_of_a_plain_recursion(text):
    board = Board.parse(text)
    for horizon in (1, 2, 3):
        found = hint(board, effort=Effort(depth=1), horizon=horizon)
        assert found.risks == pytest.approx(reference.risks(board, horizon), abs=1e-12)


@pytest.mark.parametrize("text", OTHERS)
def test_the_plain_search_agrees_with_the_compiled_one(text):
    board = Board.parse(text)
    for depth in (1, 2, 4):
        plain, compiled = (kind(board.size, Effort(depth=depth)) for kind in (PlainSearcher, Searcher))
        assert plain.answer(board).values == pytest.approx(compiled.answer(board).values, abs=1e-9)
        assert plain.risks(board, depth).by_move == pytest.approx(compiled.risks(board, depth).by_move, abs=1e-12)


@pytest.mark.parametrize("effort", [Effort(nodes=300), Effort(seconds=0.01)])
def test_the_plain_search_keeps_to_its_effort_and_gives_its_last_whole_pass(effort):
    found = PlainSearcher(OBLONG.size, effort).answer(OBLONG)
    assert found.nodes < 20_000 if effort.seconds else found.nodes <= 300 + 32 * found.depth
    assert found.values == PlainSearcher(OBLONG.size, Effort(depth=found.depth)).answer(OBLONG).values


@pytest.mark.parametrize("effort", [Effort(depth=1), Effort(seconds=0.01)])
def test_a_horizon_that_would_take_too_long_is_shortened_and_says_so(effort, monkeypatch):
    monkeypatch.setattr("exact2048.players.search.compiled._RISK_NODES", 100_000 if effort.depth else 10**15)
    board = Board.parse("32768,8192,2048,512/16384,256,1024,4096/2,2,2,4/0,0,2,2")
    found = hint(board, effort=effort, horizon=12)
    assert 6 <= found.horizon < 12
    assert "Looking 12 moves ahead would have taken too long" in " ".join(as_text(found.blocks(), full=True).split())
    monkeypatch.undo()
    assert found.risks == hint(board, effort=Effort(depth=1), horizon=found.horizon).risks


def test_long_risks_on_a_small_board_and_a_certain_loss_is_exactly_one():
    board = Board.parse("4,2/0,8")
    assert hint(board, horizon=8).risks == pytest.approx(reference.risks(board, 8), abs=1e-12)
    assert set(hint(Board.parse("64,32/16,0"), horizon=12).risks.values()) == {1.0}


def test_the_risk_of_the_next_spawn_by_hand():
    # Left leaves the corner beside a 2 and a 64, so only a 2 saves the game. Right leaves it beside an 8 and a 256.
    found = hint(Board.parse(FOUR_BY_FOUR[1]), horizon=1)
    assert (found.risks, found.best) == ({RIGHT: 1.0, LEFT: 0.1}, LEFT)


@pytest.mark.parametrize("text", [FOUR_BY_FOUR[0], OTHERS[3], "0,2,2,0/4,16,16,4/8,0,0,8"])
def test_mirroring_or_transposing_the_board_does_the_same_to_the_values(text):
    board = Board.parse(text)
    values = hint(board, effort=Effort(depth=4)).values
    _, upside_down, backwards, _ = reference.mirrors(board)
    for image, ways in [
        (upside_down, (DOWN, RIGHT, UP, LEFT)),
        (backwards, (UP, LEFT, DOWN, RIGHT)),
        (reference.transposed(board), (LEFT, DOWN, RIGHT, UP)),
    ]:
        assert hint(image, effort=Effort(depth=4)).values == pytest.approx({ways[way]: values[way] for way in values})


def test_two_32768_tiles_merge():
    found = hint(Board.parse("32768,32768,2,4/2,4,8,16/4,8,16,32/8,16,32,64"), effort=Effort(depth=3))
    assert set(found.values) == {LEFT, RIGHT}


@pytest.mark.parametrize("nodes", [1, 30, 1000, 30_000])
def test_a_search_by_nodes_keeps_to_them_and_gives_its_last_whole_pass(nodes):
    found = hint(OBLONG, effort=Effort(nodes=nodes)).searched
    assert found.nodes <= nodes + 32 * found.depth
    assert found.values == hint(OBLONG, effort=Effort(depth=found.depth)).values


def test_no_answer_depends_on_an_earlier_one_or_on_other_threads():
    boards, effort = [Board.parse(text) for text in FOUR_BY_FOUR] * 2, Effort(nodes=20_000)
    with ThreadPoolExecutor(4) as pool:
        fresh = list(pool.map(lambda board: searcher_for(board.size, effort).answer(board), boards))
    assert list(map(searcher_for((4, 4), effort).answer, boards)) == fresh


def test_a_time_limit_ends_a_search_that_would_take_years_and_leaves_a_whole_pass():
    board = Board.parse("2,0,0,0,0,0/0,0,4,0,0,0/0,0,0,0,0,0/0,8,0,0,0,0/0,0,0,0,2,0/0,0,0,0,0,0")
    found = hint(board, effort=Effort(seconds=0.05)).searched
    assert found.values == hint(board, effort=Effort(depth=found.depth)).values


@pytest.mark.skipif(os.name != "posix", reason="sends a signal")
def test_ctrl_c_ends_a_search_that_would_take_years():
    board = Board.empty(6).place((2, 2), 2)
    hint(board, effort=Effort(depth=1))
    threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            hint(board, effort=Effort(depth=16))
    finally:
        signal.signal(signal.SIGINT, usual)


def test_a_new_process_gets_the_same_answers_from_the_cached_code():
    """Recursive kernels can work when fresh and crash when loaded."""
    texts = [FOUR_BY_FOUR[1], OTHERS[2]]
    expected = [str(hint(Board.parse(text), effort=Effort(depth=4))) for text in texts]
    script = (
        "from exact2048 import Board, players\n"
        f"for text in {texts}: print(players.hint(Board.parse(text), effort=players.Effort(depth=4)))"
    )
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert run.stdout.splitlines() == expected


@pytest.mark.parametrize(("text", "said"), [("2,4/4,2", "The game is over"), ("0,0/0,0", "no tiles")])
def test_a_board_with_no_move_has_no_best(text, said):
    found = hint(Board.parse(text))
    assert (found.best, found.values, found.risks) == (None, {}, {})
    assert said in found.headline


@pytest.mark.parametrize(
    "limits",
    [{"depth": 0}, {"depth": 17}, {"depth": 2.5}, {"nodes": -1}, {"seconds": 0}, {"seconds": np.nan}, {"seconds": "1"}],
)
def test_a_bad_effort_is_refused_by_name(limits):
    with pytest.raises(InputError, match=f"^{next(iter(limits))}: "):
        Effort(**limits)


@pytest.mark.parametrize(("board", "horizon"), [("2,2/0,0", 6), (MIDGAME, 0), (MIDGAME, 13)])
def test_a_bad_board_or_horizon_is_refused(board, horizon):
    with pytest.raises(InputError):
        hint(board, horizon=horizon)
