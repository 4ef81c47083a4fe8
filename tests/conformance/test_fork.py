"""`check --fork`, on forks that are each made by editing the small game in fork/."""

import pytest

from exact2048 import Board, InputError
from exact2048.conformance import Site, check
from exact2048.conformance.fork.runner import Fork, Located
from exact2048.conformance.protocol import Subject
from exact2048.conformance.trial import run
from exact2048.conformance.trial.rule_results import rule_results
from exact2048.progress import quiet
from tests.conformance.helpers import SMALL_FORK, edited, failures, needs_node, result, untested

pytestmark = needs_node

CHOICE = "Math.random() >= 0.9 ? 4 : 2"
CELL = "vacant[Math.floor(Math.random() * vacant.length)]"
GENERATOR = "let seed = 7; const next = () => (seed = (seed * 48271) % 2147483647) / 2147483647; class Tile"


@pytest.fixture
def fork(tmp_path, monkeypatch):
    """Check the small game on 2x2 after some edits. The search for lines has tests of its own."""
    monkeypatch.setattr(Fork, "locate", lambda self, names: [Located((), ())] * len(names))
    monkeypatch.setattr(run, "_STORAGE_MOVES", 60)
    return lambda edits: check(
        fork=edited(SMALL_FORK, tmp_path / "my fork", {"GameManager(3": "GameManager(2", **edits}), spawns=20, seed=1
    )


def test_a_faithful_fork_passes_and_its_two_draws_are_found():
    report = check(fork=SMALL_FORK, spawns=1000, seed=1)
    assert report.conforms
    assert report.size == (3, 3)
    assert untested(report) == {"legal moves"}
    assert report.sites == (
        Site("value", "js/manager.js", 19, f"const value = {CHOICE};"),
        Site("cell", "js/parts.js", 19, f"return {CELL};"),
    )
    assert "pauses there" in result(report, "win").reason
    assert "the same tile in all" in report.notes[-1]


def test_a_fork_that_turns_crooked_at_a_high_score_fails_with_a_position_that_shows_it(fork):
    report = fork({">= 0.9": ">= (this.score < 20000 ? 0.9 : 0.5)"})
    assert failures(report) == [("spawn value", "wrong share of 4s")]
    example = report.failures[0].example
    assert example.expected == "a 4 with a chance of 10%"
    assert example.got.startswith("a chance of 50%, measured over all draws, at a score of ")
    assert int(example.got.split()[-1].replace(",", "")) >= 20_000
    assert Board.parse(example.board).slide(example.move).moved


@pytest.mark.parametrize(
    ("edits", "rule", "found"),
    [
        ({">= 0.9": ">= (this.grid.vacant().length > 1 ? 0.9 : 0.89)"}, "spawn value", "11%, measured over all"),
        (
            {CHOICE: "Math.random() < (this.won ? 0.6 : 0.2) && Math.random() < 0.5 ? 4 : 2"},
            "spawn value",
            "4,000 tries",
        ),
        ({CHOICE: f"this.score > 3e5 && Math.random() < 0.2 ? 8 : {CHOICE}"}, "spawn value", "tries"),
        (
            {"this.grid.anyVacant()": "this.score > 5e4 ? this.grid.vacant()[0] : this.grid.anyVacant()"},
            "spawn cell",
            "100%",
        ),
    ],
)
@pytest.mark.slow
def test_a_bias_that_play_would_miss_is_measured(fork, edits, rule, found):
    (failure,) = fork(edits).failures
    assert failure.rule == rule
    assert found in failure.example.got


@pytest.mark.parametrize(
    "edits",
    [
        {CHOICE: "Math.floor(Math.random() * 10) === 3 ? 4 : 2", CELL: "vacant.at(-1 - Math.random() * vacant.length)"},
        {CHOICE: "Math.random() < 0.5 && Math.random() < 0.2 ? 4 : 2"},
        {CHOICE: "next() >= 0.9 ? 4 : 2", "Math.random() *": "next() *", "class Tile": GENERATOR},
        *(
            pytest.param(edits, marks=pytest.mark.slow)
            for edits in [
                {CHOICE: "Math.floor(Math.random() * 1e6) % 10 ? 2 : 4"},
                {CHOICE: f"this.next ?? 2; this.next = {CHOICE}"},
                {f"return {CELL};": "for (;;) { const one = vacant[Math.random() * 4 | 0]; if (one) return one; }"},
            ]
        ),
    ],
)
def test_a_fork_that_only_uses_its_draws_in_another_way_conforms(fork, edits):
    assert failures(fork(edits)) == []


@pytest.mark.parametrize(
    ("value", "reason"),
    [("2", "it was always a 2"), ("this.grid.vacant().length > 1 ? 2 : 4", "the position does")],
)
def test_a_value_that_no_draw_decides_is_reported_as_that(fork, value, reason):
    assert reason in result(fork({CHOICE: value}), "spawn value").reason


@pytest.mark.parametrize(
    ("edits", "failure"),
    [
        (
            {"if (!changed) return;": "if (!changed) return Math.random();"},
            ("blocked swipe", "draw on a blocked swipe"),
        ),
        ({"if (over) local": "if (false) local"}, ("storage", "lost game kept")),
        ({'Math.max(score, localStorage.getItem("bestScore"))': "score"}, ("storage", "wrong best score")),
        ({"stringify({ grid, score,": "stringify({ grid, score: 0,"}, ("storage", "wrong saved game")),
    ],
)
def test_faults_that_only_a_fork_can_show(fork, edits, failure):
    assert failures(fork(edits)) == [failure]


def test_an_exception_in_a_move_is_shown_with_its_line_and_its_board(fork):
    with pytest.raises(InputError, match=r"ReferenceError: tally is not defined, at js/manager\.js:46 \(") as caught:
        fork({"this.score += value;": "this.score += value === 512 ? tally : value;"})
    example = result(caught.value.report, "crash").example
    assert Board.parse(example.board).slide(example.move).makes(512)


def test_a_move_that_hangs_is_shown_with_its_board(tmp_path):
    edits = {"GameManager(3": "GameManager(2", "this.score += value;": "this.score += value; while (value === 512);"}
    with pytest.raises(InputError, match="no reply within 2 s") as caught:
        check(fork=edited(SMALL_FORK, tmp_path / "fork", edits), spawns=20, seed=1, timeout=2)
    example = result(caught.value.report, "crash").example
    assert Board.parse(example.board).slide(example.move).makes(512)


@pytest.mark.parametrize("edits", [{}, {"if (!changed) return;": "", "+= value;": "+= 2;"}])
def test_sending_requests_ahead_changes_nothing(tmp_path, monkeypatch, edits):
    monkeypatch.setattr(run, "_BLOCKED_TRIES", 5)
    folder = edited(
        SMALL_FORK, tmp_path / "fork", {"deal() {": "deal() { if (!this.grid.anyVacant()) return;", **edits}
    )

    def results():
        with Fork(folder, 1, 30) as fork:
            trial = run.Trial(fork.subject(), 1)
            list(trial.steps(300, quiet, brief=True))
        return trial.subject.requests, rule_results(trial)

    in_batches = results()
    monkeypatch.setattr(Subject, "send_ahead", lambda self, requests: None)
    assert results() == in_batches


def test_a_tile_that_is_dealt_by_a_promise_is_seen(fork):
    edits = {
        "    this.deal();\n    const stuck": "    await 0;\n    this.deal();\n    const stuck",
        "  move(d": "  async move(d",
    }
    assert result(fork(edits), "spawn count").status == "pass"


def test_tiles_need_no_class():
    report = check(fork=SMALL_FORK.with_name("plain-tiles"), spawns=200, seed=1)
    assert failures(report) == [("spawn cell", "biased cell"), ("over", "game over too early")]


def test_tiles_that_cannot_be_copied_are_judged_by_play_alone(fork):
    report = fork({"class Tile": "class Unused", "new Tile({ x, y }, value)": "{ row: y, column: x, value }"})
    assert report.conforms
    assert "positions cannot be loaded" in result(report, "directions").reason


def test_an_exception_as_the_game_starts_is_shown_with_its_line(fork):
    with pytest.raises(InputError, match=r"is not a function, at js/parts\.js:19 \(return vacant\.pick\(\);\)\. Mend"):
        fork({CELL: "vacant.pick()"})


def test_an_option_of_the_page_has_the_value_that_the_page_gives_it(fork):
    report = fork(
        {
            "</title>": '</title><select id="twos"><option>0.5</option><option value="0.9" selected>Usual</select>',
            ">= 0.9": '>= document.getElementById("twos").value',
        }
    )
    assert report.conforms
    assert "left as index.html sets them: #twos" in report.notes[0]


def test_a_folder_of_another_shape_is_refused(tmp_path):
    (tmp_path / "app.js").write_text("export const game = 1;")
    with pytest.raises(InputError, match=r"(?s)with a GameManager.*--command.*app\.js did not load"):
        check(fork=tmp_path)
