"""Games side by side: duplicates, branches, pools, and the same output from any number of workers."""

import csv
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest

from exact2048 import forensics
from exact2048.forensics.audits import auditing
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
    monkeypatch.setattr(auditing, "_CHUNK_WORK", 1)
    with ThreadPoolExecutor(2) as executor:
        assert [result.as_json() for result in forensics.audit(case, executor=executor)] == whole
