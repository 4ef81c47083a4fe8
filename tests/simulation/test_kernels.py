import os
import platform
import subprocess
import sys
from itertools import product
from pathlib import Path

import numpy as np
import pytest

from exact2048 import Game, simulate
from exact2048.kernels.vector.afterstates import least_keys
from exact2048.kernels.vector.machine import lane_count
from exact2048.rules import policies
from tests.simulation import oracle

OTHER_CPUS = {
    32: {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": ""},
    16: {"NUMBA_CPU_NAME": "generic"},
}


@pytest.mark.parametrize(
    ("size", "policy"), [((4, 4), "random"), ((4, 4), "greedy"), ((2, 2), "random"), ((3, 2), "corner")], ids=str
)
def test_playouts_equal_the_rules(size, policy):
    oracle.check_playouts(size, policy, games=200, every=9 if size == (4, 4) else 1)


def test_playouts_equal_the_rules_on_the_largest_board():
    oracle.check_playouts((8, 8), "random", max_moves=1500, every=23)


def test_playouts_equal_the_rules_move_for_move():
    game = Game(seed=7)
    while not game.over:
        assert oracle.rows_of(simulate(1, 7, max_moves=game.moves, threads=1)) == [oracle.row_of(game)]
        game.move(policies.choose(game, "random"))


@pytest.mark.parametrize("from_positions", [False, True])
@pytest.mark.parametrize("size", [(4, 4), (2, 3), (5, 4)], ids=str)
def test_steps_equal_the_rules(size, from_positions):
    oracle.check_steps(size, from_positions=from_positions)


@pytest.mark.parametrize("size", [(4, 4), (2, 3), (5, 4)], ids=str)
def test_afterstates_equal_the_rules(size):
    oracle.check_afterstates(size)


@pytest.mark.parametrize(("size", "channels"), [((4, 4), 18), ((5, 4), 22), ((2, 2), 6)], ids=str)
def test_one_hot_boards_equal_a_comparison_with_each_channel(size, channels):
    oracle.check_one_hot(size, channels)


@pytest.mark.parametrize("other", [0, 1])
def test_vectors_of_the_other_widths_play_the_same_games(other):
    """A narrower width runs on its own instructions where the CPU has them, and a wider one is split by LLVM."""
    lanes = [width for width in (16, 32, 64) if width != lane_count()][other]
    narrower = lanes < lane_count() and platform.machine() in ("x86_64", "AMD64")
    native, settings = (lanes, OTHER_CPUS[lanes]) if narrower else (lane_count(), {})
    command, root = [sys.executable, "-m", oracle.__name__, str(lanes)], Path(__file__).parents[2]
    done = subprocess.run(command, env=os.environ | settings, cwd=root, capture_output=True, text=True)
    assert done.stdout.strip() == f"{native} {lanes}", done.stderr


def test_a_million_games_add_up_as_they_did_in_the_first_release():
    assert simulate(1e6, 2048, keep=False).summary.score_sum == 1_095_294_276


@pytest.mark.slow
@pytest.mark.parametrize("size", list(product(range(2, 9), repeat=2)), ids=str)
def test_every_size_equals_the_rules(size):
    for policy in policies.POLICIES:
        oracle.check_playouts(size, policy, max_moves=600, every=17)
    oracle.check_positions(size, "random", target=1024)
    oracle.check_one_hot(size, size[0] * size[1] + 2)
    oracle.check_steps(size)
    oracle.check_steps(size, from_positions=True)
    oracle.check_afterstates(size)


def run_python(code, **environment):
    return subprocess.run([sys.executable, "-c", code], env=os.environ | environment, capture_output=True, text=True)


def test_a_simple_simulation_loads_no_numba_and_mends_its_damaged_machine_code(tmp_path):
    code = "import sys, exact2048; print(exact2048.simulate(5, 1, size=2).scores.tolist(), 'numba' in sys.modules)"
    expected = f"{[policies.play(Game(2, 1, index), 'random').score for index in range(5)]} False\n"
    assert run_python(code, NUMBA_CACHE_DIR=str(tmp_path)).stdout == expected
    (kept,) = tmp_path.glob("*/*")
    whole = kept.read_bytes()
    kept.write_bytes(whole[:500] + bytes([whole[500] ^ 1]) + whole[501:])
    assert run_python(code, NUMBA_CACHE_DIR=str(tmp_path)).stdout == expected
    assert kept.read_bytes() == whole
    assert run_python(code, NUMBA_CACHE_DIR=str(kept / "no folder")).stdout == expected


def test_with_numba_switched_off_work_that_needs_it_says_so():
    done = run_python("import exact2048.compiled", NUMBA_DISABLE_JIT="1")
    assert "InputError: NUMBA_DISABLE_JIT: it is set" in done.stderr


@pytest.mark.parametrize(
    ("boards", "error"), [(np.zeros((2, 2, 2), np.int64), TypeError), (np.zeros((4, 2, 2), np.uint8)[::2], ValueError)]
)
def test_a_kernel_refuses_an_array_that_it_would_misread(boards, error):
    with pytest.raises(error):
        least_keys(boards)
