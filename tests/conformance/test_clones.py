"""Every clone fails on the rule that it breaks, with the right name, and on no other."""

from itertools import product

import pytest

from exact2048 import Board
from exact2048.conformance import check
from tests.conformance import clones
from tests.conformance.clones import CLONES, Correct, Pauses
from tests.conformance.helpers import failures, kinds, result, untested

NEVER_SHOWN = {"legal moves", "storage"}


def needing(*needs):
    return [name for name, clone in CLONES.items() if clone.needs in needs]


def assert_blamed(name, size, *, loads, seed=1, **options):
    clone = CLONES[name]
    report = check(clone.game(size, loads=loads, seed=seed), seed=seed, **options)
    assert [found.rule for found in report.failures] == [clone.rule]
    assert (clone.rule, clone.kind) in kinds(report)
    assert not report.conforms
    assert report.failures[0].example is not None


@pytest.mark.parametrize("name", needing(None))
def test_a_fault_is_found_by_play_alone(name):
    assert_blamed(name, (3, 4), loads=False, spawns=500)


@pytest.mark.parametrize("name", needing(None, "load", "2048"))
def test_a_fault_is_found_with_loaded_positions(name):
    roomier = {"OneMergePerLine": (2, 4), "FarPairFirstDownwards": (3, 2)}
    assert_blamed(name, roomier.get(name, (2, 3)), loads=True, spawns=300)


@pytest.mark.parametrize("name", ["OnlyTwos", "OpensWithTwos", "RoundsItsDraw", "OneDrawForBoth"])
def test_a_coarse_bias_shows_in_a_small_sample(name):
    assert_blamed(name, (3, 3), loads=False, spawns=2500)


@pytest.mark.slow
@pytest.mark.parametrize("name", CLONES)
def test_a_default_run_finds_every_fault(name):
    assert_blamed(name, (4, 4), loads=True)
    if CLONES[name].needs != "load":
        assert_blamed(name, (4, 4), loads=False)


@pytest.mark.slow
@pytest.mark.parametrize("size", [(3, 3), (5, 5), (5, 3)])
@pytest.mark.parametrize("name", needing(None, "load", "2048"))
def test_a_fault_is_found_on_other_sizes(name, size):
    if name != "OneMergePerLine" or max(size) > 3:
        assert_blamed(name, size, loads=True, spawns=1000)


def test_by_default_play_alone_reaches_the_win_and_sees_two_points_too_many_4s():
    report = check(clones.TwelvePercentFours(loads=False), seed=1)
    assert failures(report) == [("spawn value", "wrong share of 4s")]
    assert result(report, "win").status == "pass"
    assert result(report, "spawn value").detectable["share_of_fours"] < 0.02
    assert result(report, "spawn cell").detectable["cell_odds"] < 1.5


@pytest.mark.parametrize(("game", "size"), [(Correct, (2, 3)), (Pauses, (3, 2)), (Correct, (3, 3))])
def test_a_correct_game_passes_all_that_it_shows(game, size):
    report = check(game(size), spawns=1000, seed=1)
    assert report.conforms
    assert report.size == size
    assert untested(report) == NEVER_SHOWN


def test_lines_of_two_cannot_show_the_merge_guard():
    assert untested(check(Correct((2, 2)), spawns=1000, seed=1)) == NEVER_SHOWN | {"merge guard"}


@pytest.mark.parametrize("size", [(1, 2), (3, 1), (8, 8), (16, 16)])
def test_a_correct_game_of_an_extreme_size_conforms(size):
    report = check(Correct(size, loads=max(size) < 8), spawns=100, seed=1)
    assert report.conforms
    assert result(report, "directions").status == "pass"


def test_what_a_run_did_not_reach_is_untested():
    report = check(clones.WrapsAt65536((6, 6), loads=False), spawns=30, seed=1)
    assert report.conforms
    assert untested(report) >= {"large tiles", "win", "over", "opening", "spawn value", "spawn cell"}
    assert "positions cannot be loaded" in result(report, "large tiles").reason


def test_a_fault_of_all_new_tiles_leaves_the_opening_untested():
    report = check(clones.SomeEights((3, 3), loads=False), spawns=1000, seed=1)
    assert result(report, "opening").status == "untested"


def combined(names):
    return type("Combined", tuple(CLONES[name].game for name in names), {})


@pytest.mark.parametrize(
    ("names", "loads"),
    [
        ("Cascades HalfScore", False),
        ("Cascades TwoSpawns", True),
        ("UpsideDown HalfFours", False),
        ("UpsideDown Cascades", True),
        ("FarPairFirst SomeEights", False),
        ("SpawnsAnywhere TwoSpawns", True),
        ("TwoSpawns HalfFours", False),
        ("SpawnsAnywhere SomeEights", False),
        ("HalfScore FinesBlockedSwipes", False),
        ("Transposed SpawnsWhenBlocked OverWhenFull", True),
        ("MergesUntilStill NoSpawnAfterAMerge NeverOver", False),
        ("LeavesGaps SpawnsWhenBlocked HalfFours", False),
    ],
)
def test_independent_faults_are_each_named_and_nothing_else_is(names, loads):
    report = check(combined(names.split())((3, 3), loads=loads, seed=1), spawns=300, seed=1)
    assert set(failures(report)) == {CLONES[name][1:3] for name in names.split()}


@pytest.mark.parametrize(
    ("names", "size", "loads"),
    [
        ("MergeDoesNotDouble TwoSpawns", (4, 4), False),  # a lost 4 and a second new tile look like one overwritten
        ("MergeDoesNotDouble SpawnsAnywhere", (3, 3), True),
        ("OneStep TwoSpawns", (4, 4), False),  # unmerged 2s and a new 4 look like a merge that was not scored
        ("NoMergeAcrossGaps SpawnsAnywhere", (4, 4), False),
        ("UpsideDown EndsWhenBlocked", (3, 3), False),  # a swipe that is blocked the wrong way round ends the game
        ("GuardStays TwoSpawns", (4, 4), False),
        ("Transposed FirstEmptyCell", (3, 3), True),
    ],
)
def test_two_faults_do_not_imitate_a_third(names, size, loads):
    report = check(combined(names.split())(size, loads=loads, seed=1), spawns=800, seed=1)
    broken = {CLONES[name].rule for name in names.split()}
    assert set() < {found.rule for found in report.failures} <= broken
    assert all(result(report, rule).status != "pass" for rule in broken)


def test_a_bias_of_the_opening_is_not_blamed_on_it_while_later_tiles_cannot_be_seen():
    class NeverDeals(clones.OnlyTwos):
        def after_move(self):
            pass

    report = check(NeverDeals((3, 3), loads=False), spawns=1000, seed=1)
    assert failures(report) == [("spawn count", "missing spawn")]
    assert untested(report) >= {"opening", "spawn value"}


def test_a_jump_over_a_merged_tile_is_not_taken_for_a_cascade():
    report = check(clones.JumpsOverAMergedTile((2, 4)), spawns=300, seed=1)
    assert kinds(report) == {("directions", "merge across another tile")}
    assert untested(report) == NEVER_SHOWN


def test_a_game_with_no_chance_in_it_is_not_blamed_for_a_seed():
    class AlwaysAFourInTheCorner(Correct):
        def spawn(self):
            self.board[0][0] = 4

    assert kinds(check(AlwaysAFourInTheCorner((3, 3)), spawns=500, seed=1)) == {
        ("opening", "wrong number of opening tiles"),
        ("spawn value", "wrong share of 4s"),
        ("spawn cell", "spawn on an occupied cell"),
        ("spawn cell", "biased cell"),
    }


def test_a_difference_that_two_rules_could_explain_fails_the_game_and_blames_neither():
    """Without loading, a merge that is missed only after another may be either."""
    report = check(clones.GuardStays((3, 3), loads=False), spawns=300, seed=1)
    assert failures(report) == [("unexplained", None)]
    assert untested(report) >= {"directions", "merge guard"}


def test_a_tutorials_clone_with_five_faults_gets_an_example_that_shows_each():
    names = ["RowsWrapAround", "FarPairFirstDownwards", "SpawnsWhenBlocked", "OnlyTwos", "OverWhenFull"]
    report = check(combined(names)((3, 3), seed=1), spawns=600, seed=1)
    assert kinds(report) == {CLONES[name][1:3] for name in names}
    assert "No new tile is ever a 4" in result(report, "spawn value").reason
    directions = result(report, "directions")
    for found in (directions, *directions.others):
        expected, got = Board.parse(found.example.expected), Board.parse(found.example.got)
        assert any(expected[cell] not in (0, got[cell]) for cell in product(range(3), range(3)))
    blocked = result(report, "blocked swipe").example
    assert blocked.expected == blocked.board != blocked.got


@pytest.mark.parametrize("missing", ["score", "over"])
def test_what_a_clone_does_not_report_is_untested(missing):
    game = Correct((2, 3))

    def answer(request):
        getattr(game, request.pop("op"))(*request.values())
        return {key: getattr(game, key) for key in ("board", "score", "over", "won") if key != missing}

    report = check(lambda request: answer(dict(request)), spawns=1000, seed=1)
    assert report.conforms
    assert untested(report) == NEVER_SHOWN | {missing}


def test_a_clone_that_seeds_every_game_alike_is_not_blamed_for_a_bias():
    class Reseeds(Correct):
        def reset(self):
            self.chance.seed(7)
            super().reset()

    assert failures(check(Reseeds((3, 3), loads=False), spawns=2000, seed=1)) == [("opening", "same game every time")]


def test_a_value_that_depends_on_the_cell_is_not_blamed_on_the_cell():
    class FoursAlongTheTop(Correct):
        def cell(self, empty):
            self.row, column = super().cell(empty)
            return self.row, column

        def value(self):
            return 2 if self.row else 4

    report = check(FoursAlongTheTop((3, 3), loads=False), spawns=1000, seed=1)
    assert failures(report) == [("spawn value", "wrong share of 4s")]


@pytest.mark.parametrize(
    ("game", "before", "after"),
    [
        (clones.Cascades, (4, 2, 2), (4, 4)),
        (clones.FarPairFirst, (2, 2, 2), (4, 2)),
        (clones.SpawnsWhenBlocked, (2,), (2,)),
        (clones.WrapsAt65536, (32768, 32768), (65536,)),
    ],
)
def test_the_example_is_the_smallest_there_is(game, before, after):
    example = check(game((1, 3)), spawns=50, seed=1).failures[0].example
    assert (Board.parse(example.board).tiles, Board.parse(example.expected).tiles) == (before, after)
    assert str(Board.parse(example.board).slide(example.move).board) == example.expected != example.got
