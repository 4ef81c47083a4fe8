"""`exact2048 check`: exit statuses, text, JSON and JUnit XML."""

import json
import logging
import re
import shlex
import sys
from importlib.resources import files
from xml.etree import ElementTree

import pytest

from exact2048 import Board
from exact2048.conformance import check, checks
from exact2048.progress import Meter
from exact2048.show.terminal import as_text
from tests.conformance.clones import Correct, HalfScore, SpawnsWhenBlocked
from tests.conformance.helpers import example, needs_node

EXAMPLE_COMMANDS = {"game.py": sys.executable, "game.js": "node"}


@pytest.fixture
def half_score(tmp_path):
    source = example("game.py", 2).replace("score += tile", "score += tile // 2")
    (game := tmp_path / "game.py").write_text(source)
    return "check", "--command", shlex.join([sys.executable, str(game)]), "--spawns", 10, "--seed", 7


@pytest.mark.parametrize(("side", "spawns"), [(3, 1000), pytest.param(4, 20_000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("name", ["game.py", pytest.param("game.js", marks=needs_node)])
def test_the_templates_conform(cli, tmp_path, name, side, spawns):
    (game := tmp_path / name).write_text(example(name, side))
    run = cli("check", "--command", shlex.join([EXAMPLE_COMMANDS[name], str(game)]), "--spawns", spawns, "--json")
    report = json.loads(run.stdout)
    assert (run.exit_code, report["conforms"], report["size"]) == (0, True, f"{side}x{side}")
    assert [rule["rule"] for rule in report["rules"] if rule["status"] != "pass"] == ["legal moves", "storage"]


def test_a_failure_exits_1_and_is_the_same_in_json_and_junit(cli, half_score, tmp_path):
    run = cli(*half_score, "--json", "--junit", tmp_path / "out.xml")
    report = json.loads(run.stdout)
    assert (run.exit_code, report["conforms"], report["seed"]) == (1, False, "7")
    (failed,) = [rule for rule in report["rules"] if rule["status"] == "fail"]
    assert (failed["rule"], failed["kind"]) == ("score", "half score")
    assert failed["example"].keys() == {"board", "move", "expected", "got"}
    assert (failed["example"]["expected"], failed["example"]["got"]) == ("score +4", "score +2")

    suite = ElementTree.parse(tmp_path / "out.xml").find("testsuite")
    tags = {"pass": "system-out", "fail": "failure", "untested": "skipped"}
    assert [(case.get("name"), case[0].tag) for case in suite] == [
        (rule["rule"], tags[rule["status"]]) for rule in report["rules"]
    ]
    assert (suite.get("tests"), suite.get("failures"), suite.get("errors")) == ("14", "1", "0")


def test_a_wrong_board_stands_beside_the_right_one():
    lines = as_text(check(SpawnsWhenBlocked((1, 2)), spawns=10, seed=1).blocks()).splitlines()
    boards, titles = lines[lines.index("Blocked swipe: spawn after a blocked swipe") + 3 :][:2]
    assert re.fullmatch(r" +Before swiping \w+ +Expected, before any new tile +Got", titles)
    assert re.fullmatch(r" +(2  \.|\.  2) +\1 +(2  [24]|4  2)", boards)


def test_the_finding_comes_first_and_what_passed_needs_full(cli, half_score):
    lines = cli(*half_score).stdout.splitlines()
    assert lines[0].startswith("Differs from the original in score: ")
    assert len(lines) < 30
    assert "changed nothing" not in "".join(lines)
    assert "changed nothing" in cli(*half_score, "--full").stdout


def test_an_allowed_difference_is_shown_and_exits_0(cli, half_score):
    run = cli(*half_score, "--allow", "score")
    assert run.exit_code == 0
    assert re.search("score +allowed", run.stdout)
    assert "Differs from the original in score" in run.stdout


def test_a_program_that_never_shows_a_board_exits_2_with_no_table_and_an_error_in_junit(cli, tmp_path):
    run = cli("check", "--command", r"printf '<oops>\001\n' >&2", "--json", "--junit", tmp_path / "out.xml")
    assert (run.exit_code, run.stdout) == (2, "")
    assert "Last request" in run.stderr
    assert ElementTree.parse(tmp_path / "out.xml").find("*/*/error").text.endswith(r"<oops>\x01")


def test_a_crash_keeps_the_table_and_is_shown_with_its_board(cli, tmp_path):
    """This clone deals a tile after every swipe, which fails on a full board, and scores half."""
    source = (
        example("game.py", 2).replace("if self.board != before:", "if True:").replace("+= tile\n", "+= tile // 2\n")
    )
    (game := tmp_path / "game.py").write_text(source)
    command = shlex.join([sys.executable, str(game)])
    run = cli("check", "--command", command, "--spawns", 50, "--seed", 1, "--json", "--junit", tmp_path / "out.xml")
    report = json.loads(run.stdout)
    rules = {rule["rule"]: rule for rule in report["rules"]}
    assert (run.exit_code, report["conforms"]) == (2, False)
    assert [name for name, rule in rules.items() if rule["status"] == "fail"] == ["score", "blocked swipe", "crash"]
    crash = rules["crash"]["example"]
    assert len(Board.parse(crash["board"]).tiles) == 4
    assert not Board.parse(crash["board"]).slide(crash["move"]).moved
    assert "IndexError" in crash["got"]
    assert "IndexError" in run.stderr
    assert ElementTree.parse(tmp_path / "out.xml").find("testsuite").get("errors") == "1"


@pytest.mark.parametrize(("language", "name"), [("python", "game.py"), ("JavaScript", "game.js")])
def test_a_template_is_printed_whole(cli, language, name):
    shipped = files("exact2048") / "conformance" / "templates" / name
    assert cli("check", "--template", language).stdout == shipped.read_text()


def test_an_existing_junit_file_is_kept_and_nothing_is_run(cli, tmp_path):
    (xml := tmp_path / "out.xml").write_text("mine")
    assert cli("check", "--command", f"touch {tmp_path}/ran", "--junit", xml).exit_code == 2
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("out.xml", "mine")]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "nothing to check"),
        ("--command a --gym b", "more than one"),
        ("--command ''", "it is empty"),
        ("--command a --encoding values", "Use it with --gym"),
        ("--gym a --encoding pixels", "'pixels' is not one"),
        ("--gym a --actions up,up,down,left", "each direction must come once"),
        ("--gym a --gym-arg size", "KEY=VALUE"),
        ("--command a --spawns 0", "out of range"),
        ("--command a --timeout nan", "out of range"),
        ("--command a --allow speed", "'speed' is not a rule"),
        ("--fork no-such-folder", "is not a folder"),
        ("--template cobol", "Use python or javascript"),
        ("--template python --command a", "Use it alone"),
    ],
)
def test_bad_usage_exits_2(cli, arguments, cause):
    run = cli("check", *shlex.split(arguments))
    assert run.exit_code == 2
    assert cause in run.stderr


def test_progress_runs_to_its_total():
    check(Correct((2, 2)), spawns=10, progress=(meter := Meter(print)))
    assert meter.done == meter.total > 10


def test_a_difference_is_told_once_and_before_the_run_ends(monkeypatch, caplog):
    monkeypatch.setattr(checks, "_SECONDS_BETWEEN_LOOKS", 0)
    monkeypatch.setattr(checks, "_SHARE_FOR_LOOKS", 100)
    told = []
    with caplog.at_level(logging.INFO, "exact2048"):
        check(
            HalfScore((2, 2), loads=False), spawns=40, seed=1, progress=lambda amount: told.append(len(caplog.records))
        )
    assert told[-10] == len(caplog.records) == 1
    assert re.search(r"expected score \+(4, got score \+2|8, got score \+4)", caplog.text)


def test_a_wrong_move_is_told_without_waiting_for_the_next_look(monkeypatch, caplog):
    monkeypatch.setattr(checks, "_SECONDS_BETWEEN_LOOKS", 3600)
    with caplog.at_level(logging.INFO, "exact2048"):
        check(HalfScore((2, 2), loads=False), spawns=40, seed=1)
    assert "Found a difference" in caplog.text
