"""Games side by side: duplicates, branches, pools, and the same output from any number of workers."""

import csv
import hashlib
import html
import re
import shlex
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest

from exact2048 import Board, forensics, records
from exact2048.forensics.audits import games as judging
from exact2048.forensics.audits import runs
from exact2048.forensics.fairness.risks import risky_spawns
from tests.audit.helpers import make_case, record_of, said, save


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    return make_case(tmp_path_factory.mktemp("moderator") / "case")


@pytest.fixture
def case(written, monkeypatch):
    monkeypatch.chdir(written.parent)
    return "case"


def pools(lines):
    return {line["pool"]["player"]: line["pool"] for line in lines if "pool" in line}


def test_one_command_gives_each_planted_finding_and_no_other(audit, case, tmp_path):
    outputs = "--out", tmp_path / "o.csv", "--report", tmp_path / "r.html"
    status, lines = audit(case, "--by", "player", "--attempts", 10, *outputs)
    games = [line for line in lines if "pool" not in line]
    assert status == 1 and "pool" in lines[-1]
    assert [(Path(line["file"]).name, Path(line["duplicate_of"]).name) for line in games if line["duplicate_of"]] == [
        ("ben-2.txt", "ana-1.vrs"),
        ("claims.csv", "ana-1.vrs"),
    ]
    [_, branch] = [line for line in games if line["branch"]]
    assert (Path(branch["file"]).name, Path(branch["branch"]["of"]).name) == ("cleo-2.vrs", "cleo-1.vrs")
    assert (branch["verdict"], branch["branch"]["move"]) == ("consistent", 61) and "seed" in said(branch)
    [false] = [line for line in games if line["verdict"] != "consistent"]
    assert (false["notes"]["player"], false["claimed_score"] - false["score"]) == ("Ben", 400)
    assert [player for player, pool in pools(lines).items() if pool["verdict"] == "unlikely"] == ["Dev"]

    rows = list(csv.DictReader((tmp_path / "o.csv").read_text().splitlines()))
    assert [sum(bool(row[name]) for row in rows) for name in ("duplicate_of", "branch_of")] == [2, 2]
    assert [row["verdict"] for row in rows if "Dev" in row["file"]] == ["unlikely"]
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert all(words in page for words in ("Dev: ", "1 duplicate", "1 branch"))


def test_a_pool_by_folder_is_that_by_column_and_that_of_the_folder_alone(audit, case):
    by_column = pools(audit(case, "--by", "Player")[1])["Dev"]
    by_folder = pools(audit(case, "--by", "folder")[1])[str(Path("case/dev"))]
    table_alone = pools(audit("case/claims.csv", "--by", "player")[1])["Dev"]
    alone = pools(audit("case/dev", "--pool")[1])[None]
    assert len({(pool["games"], pool["p_value"]) for pool in (by_column, by_folder, table_alone, alone)}) == 1
    assert alone["games"] == len(list(Path("case/dev").iterdir()))


@pytest.fixture
def copy(written, here):
    """The case, to be changed, with its table's rows."""
    shutil.copytree(written, "case")
    return list(csv.reader(Path("case/claims.csv").read_text().splitlines()))[1:]


def write_table(rows, header=("player", "score", "replay")):
    with Path("case/claims.csv").open("w", newline="") as table:
        csv.writer(table).writerows([header, *rows])


def flatten(rows):
    """Move the replays out of their folders, under names that say nothing."""
    for number, row in enumerate(rows):
        row[2] = Path("case", row[2]).rename(Path("case", f"upload{number:02}{Path(row[2]).suffix}")).name
    return rows


def named_once(rows):
    return [["" if n and rows[n - 1][0] == row[0] else row[0], *row[1:]] for n, row in enumerate(rows)]


def in_weeks(rows):
    for number, row in enumerate(rows[7:]):
        folder = Path("case", f"dev/week{number % 4}")
        folder.mkdir(exist_ok=True)
        row[2] = Path("case", row[2]).rename(folder / Path(row[2]).name).relative_to("case").as_posix()
    return rows


TABLES = {
    "a row for each player": lambda rows: write_table({row[0]: row for row in rows}.values()),
    "no column of replays": lambda rows: write_table([[row[0], 1000] for row in rows], ["player", "score"]),
    "each player named once": lambda rows: write_table(named_once(rows)),
    "named once, in one folder": lambda rows: write_table(named_once(flatten(rows))),
    "other spellings": lambda rows: write_table(
        [[row[0].lower() + " " if n > 10 else row[0], *row[1:]] for n, row in enumerate(rows)]
    ),
    "folders of weeks": lambda rows: write_table(in_weeks(rows)[:8]),
    "no row for Dev": lambda rows: write_table(rows[:7]),
    "no table": lambda rows: Path("case/claims.csv").unlink(),
}


@pytest.mark.parametrize("change", TABLES)
def test_all_of_a_players_replays_are_pooled_however_the_table_is_written(audit, copy, change):
    TABLES[change](copy)
    found = pools(audit("case", "--by", "player", "--attempts", 10)[1])
    assert sorted(len(pool["files"]) for pool in found.values()) == [2, 2, 3, 8]
    assert [Path(name).name.lower() for name, pool in found.items() if pool["verdict"] == "unlikely"] == ["dev"]


def test_a_players_folder_is_one_pool_with_the_folders_in_it(audit, copy):
    in_weeks(copy)
    assert pools(audit("case", "--by", "folder")[1])[str(Path("case/dev"))]["games"] == 8
    assert [pool["games"] for pool in pools(audit("case/dev", "--by", "folder")[1]).values()] == [8]


def test_a_replay_that_nothing_ties_to_a_player_is_in_no_pool(cli, copy):
    write_table(flatten(copy)[:7])
    done = cli("audit", "case", "--by", "player", "--attempts", 10)
    assert "nothing shows the player: 8 replays" in " ".join(done.stdout.split()) and ": unlikely" not in done.stdout


def test_a_case_names_the_flagged_player_first_and_lists_and_counts_each_game_once(cli, case):
    lines = cli("audit", case, "--by", "player", "--attempts", 10).stdout.splitlines()
    text = " ".join(" ".join(lines).split())
    assert lines[0].startswith("Dev: unlikely")
    assert "15 audited: 14 consistent, 1 impossible" in text and "Of 15 tested for luck" in text
    assert [text.count(f"dev-{number}.vrs") for number in range(1, 9)] == [1] * 8
    assert "trace that undo leaves" in text


def test_a_question_comes_before_the_findings(cli, case, tmp_path):
    (tmp_path / "z.vrs").write_bytes(b"4x4-1_O00O0gO0")
    done = cli("audit", case, tmp_path / "z.vrs")
    assert done.exit_code == 2 and done.stdout.startswith("1 question to settle")
    assert done.stdout.index("z.vrs") < done.stdout.index("The claimed score")


def test_a_pool_says_from_how_many_attempts_it_cannot_rule_luck_out(audit, case):
    most = pools(audit("case/dev", "--pool")[1])[None]["most_attempts"]
    pool = pools(audit("case/dev", "--pool", "--attempts", most + 1)[1])[None]
    assert f"With {most + 1} or more attempts, this test cannot rule luck out." in pool["reasons"]


def test_a_pools_report_has_the_hashes_and_a_command_that_repeats_it_and_not_where_the_files_lie(
    audit, written, tmp_path, monkeypatch
):
    first = pools(audit(written / "dev", "--attempts", 10, "--report", tmp_path / "r.html")[1])[None]
    page = html.unescape((tmp_path / "r.html").read_text(encoding="utf-8"))
    assert "<title>All games together: unlikely" in page and str(written) not in page
    for path in (written / "dev").iterdir():
        assert f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.name}" in page
    assert page.count(">lost<") == int(re.search(r"(\d+) new tiles ended", page)[1]) > 0
    monkeypatch.chdir(written / "dev")
    _, _, *arguments = shlex.split(re.search(r"exact2048 audit [^<]+", page)[0])
    assert pools(audit(*arguments)[1])[None]["reasons"] == first["reasons"]


def test_the_chance_of_each_risky_spawn_is_that_of_the_rule(written):
    def spawns(board):
        cells = board.empty_cells()
        return [(board.place(cell, tile), share / len(cells)) for cell in cells for tile, share in ((2, 0.9), (4, 0.1))]

    def doomed(board):
        return all(after.over for move in board.legal_moves() for after, _ in spawns(board.slide(move).board))

    record = records.read_record(written / "dev" / "dev-1.vrs")
    board, expected = Board.empty(3), []
    for spawn in record.opening:
        board = board.place(*spawn)
    for move, direction in enumerate(record.directions):
        slid = board.slide(direction).board
        board, chance = slid.place(*record.spawn(move)), sum(share for after, share in spawns(slid) if doomed(after))
        if 0 < chance < 0.999:
            expected.append((move + 1, board, round(chance, 4), doomed(board)))
    assert [(risk.move, risk.board, risk.chance, risk.lost) for risk in risky_spawns(record)] == expected != []


def test_no_single_file_ends_an_audit(audit, case, monkeypatch):
    judge = judging.audit_replay
    monkeypatch.setattr(judging, "audit_replay", lambda at, *more: 1 / 0 if "ana-2" in at.file else judge(at, *more))
    status, lines = audit(case)
    failed = [line for line in lines if line["verdict"] == "unreadable"]
    assert (status, len(lines), [line["row"] for line in failed]) == (2, 30, [None, 3])
    assert all("ZeroDivisionError" in said(line) for line in failed)


def test_a_pool_is_unlikely_only_with_the_attempts_and_too_few_are_refused(audit, cli, case, tmp_path):
    assert [audit("case/dev", "--pool", *more)[0] for more in ([], ["--attempts", 10], ["--attempts", "1e9"])] == [
        0,
        1,
        0,
    ]
    refused = cli("audit", "case/dev", "--pool", "--attempts", 2, "--out", tmp_path / "o.csv")
    assert refused.exit_code == 2 and "attempts" in refused.stderr and (tmp_path / "o.csv").exists()
    assert "'player'" in cli("audit", case, "--by", "name").stderr


def test_a_game_given_three_times_is_pooled_once_and_an_untested_one_not_at_all(audit, here):
    for name in ("a.vrs", "b.json"):
        save(name, record_of(1))
    save("c.vrs", record_of(1, moves=80))
    save("d.json", replace(record_of(2), retries=3))
    _, lines = audit("a.vrs", "b.json", "c.vrs", "d.json", "--pool")
    assert [line["duplicate_of"] for line in lines[:4]] == [None, "a.vrs", "a.vrs", None]
    alone = audit("a.vrs", "--pool")[1][-1]["pool"]
    assert (lines[-1]["pool"]["games"], lines[-1]["pool"]["p_value"]) == (1, alone["p_value"])


def test_workers_give_the_same_output_in_the_same_order(case, data):
    arguments = ["audit", case, "-", data / "save.json", "missing", "--json", "--by", "player", "--jobs"]
    # Beside another thread, workers are started afresh, as they always are on Windows and macOS.
    threaded = "import threading; threading.Thread(target=threading.Event().wait, daemon=True).start(); "
    one, two, fresh = (
        subprocess.run(
            [sys.executable, "-c", f"{start}import exact2048.cli; exact2048.cli.main()", *arguments, jobs],
            input=b"score\n4\n",
            capture_output=True,
        )
        for start, jobs in [("", "1"), ("", "2"), (threaded, "2")]
    )
    assert one.stdout == two.stdout == fresh.stdout and one.stdout.count(b"\n") > 30
    assert one.returncode == two.returncode == fresh.returncode == 2


def test_results_do_not_depend_on_how_the_work_is_cut(case, monkeypatch):
    whole = [result.as_json() for result in forensics.audit(case)]
    monkeypatch.setattr(runs, "_CHUNK_WORK", 1)
    with ThreadPoolExecutor(2) as executor:
        assert [result.as_json() for result in forensics.audit(case, executor=executor)] == whole
