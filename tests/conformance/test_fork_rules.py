"""`exact2048 rules --fork`."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from exact2048.conformance import fork_rules
from exact2048.conformance.fork.checkout import Checkout, read_checkout
from exact2048.rules.behaviours import BEHAVIOURS, COMMIT, OriginalRules
from exact2048.show import html
from tests.conformance.helpers import EXAMPLE_FORK, SMALL_FORK, edited, needs_node

needs_git = pytest.mark.skipif(not (shutil.which("git") or os.environ.get("CI")), reason="needs Git")


def git(folder, *arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    return subprocess.check_output(["git", *identity, "-C", folder, *arguments], text=True).strip()


def committed(folder, remote=None):
    git(folder, "init", "-q")
    git(folder, "add", ".")
    git(folder, "commit", "-qm", "Start")
    if remote:
        git(folder, "remote", "add", "origin", remote)
    return git(folder, "rev-parse", "HEAD")


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    """The example on 3x3, committed, and then with markup put into the line that chooses the value."""
    folder = edited(EXAMPLE_FORK, tmp_path_factory.mktemp("rules") / "fork", {"GameManager(4": "GameManager(3"})
    committed(folder, "git@github.com:someone/2048.git")
    game = folder / "js" / "game.js"
    game.write_text(game.read_text().replace("? 2 : 4;", "? 2 : 4; // <b>\x1b"))
    return fork_rules(folder, spawns=1200)


@needs_node
@needs_git
class TestTheFindings:
    def test_they_have_the_keys_and_the_names_of_the_originals(self, found):
        ours, theirs = json.loads(json.dumps(found.as_json())), OriginalRules().as_json()
        assert ours.keys() >= theirs.keys()
        assert list(ours)[-1] == "undetermined"
        for mine, original in zip(ours["behaviours"], theirs["behaviours"], strict=True):
            assert mine.keys() >= original.keys()
            assert (mine["name"], mine["rule"]) == (original["name"], f"In the original: {original['rule']}")
            assert mine["sources"][0].keys() >= original["sources"][0].keys()

    def test_only_what_was_changed_differs(self, found):
        verdicts = {behaviour.name: behaviour.as_original for behaviour in found.behaviours}
        assert verdicts == dict.fromkeys(verdicts, True) | {"Spawn value": False, "Size": False}
        assert (list(found.undetermined()), found.other_differences) == ([], ())

    def test_the_value_line_alone_decides_the_split_and_nothing_else(self, found):
        answer = found.as_json()["value_line"]
        assert [(source["file"], source["line"]) for source in answer["sources"]] == [("js/game.js", 24)]
        assert (answer["decides_alone"], answer["decides_partly"]) == (["Spawn value"], [])
        assert len(answer["decided_elsewhere"]) == 11
        assert answer["opening_tiles"] is True

    def test_a_changed_file_is_named_and_not_linked(self, found):
        answer = found.as_json()
        assert (answer["repository"], answer["changed_files"]) == ("someone/2048", ["js/game.js"])
        urls = {source["file"]: source["url"] for one in answer["behaviours"] for source in one["sources"]}
        assert urls["js/game.js"] is None
        assert urls["index.html"] == f"https://github.com/someone/2048/blob/{answer['commit']}/index.html#L12"

    def test_the_page_shows_code_as_text_and_no_path_of_this_machine(self, found):
        page = re.sub("</?span>", "", html.report(found.blocks()))  # these only let long code wrap
        assert r"? 2 : 4; // &lt;b&gt;\x1b" in page
        assert str(found.folder) not in page
        assert all(behaviour.name in page for behaviour in found.behaviours)


@needs_node
@pytest.mark.slow
def test_the_experiment_shows_what_else_the_value_line_affects(cli, tmp_path):
    """Here a long run of 4s, which only forcing brings about, adds to the score."""
    edits = {
        "GameManager(3": "GameManager(2",
        "this.put(this.grid.anyVacant(), value);": (
            "this.put(this.grid.anyVacant(), value); this.fours = value === 4 ? -~this.fours : 0;"
            "if (this.fours > 20) this.score++;"
        ),
    }
    folder = edited(SMALL_FORK, tmp_path / "fork", edits)
    run = cli("rules", "--fork", folder, "--spawns", 20, "--full", "--report", tmp_path / "out.html")
    words = " ".join(run.stdout.split())
    assert run.exit_code == 0
    assert "not in a Git commit" in words
    assert "The forcing also changed the result for score." in words
    assert "Could not determine" in words
    assert "- Merge guard: where it is decided. The experiment needs a board of at least 3x3." in words
    assert "Could not determine" in (tmp_path / "out.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--report", "out.html"], "Add --fork"),
        (["--fork", ".", "--markdown"], "use --report"),
        (["--fork", "no-such-folder"], "is not a folder"),
        (["--fork", ".", "--report", __file__], "already exists"),
    ],
)
def test_bad_usage_exits_2_before_anything_is_run(cli, arguments, cause):
    run = cli("rules", *arguments)
    assert run.exit_code == 2
    assert cause in run.stderr


@needs_git
class TestTheCheckout:
    @pytest.fixture
    def folder(self, tmp_path):
        (tmp_path / "site" / "my game").mkdir(parents=True)
        (tmp_path / "site" / "my game" / "a.js").write_text("1")
        return tmp_path / "site"

    @pytest.mark.parametrize(
        ("remote", "repository"),
        [
            ("https://user:secret@github.com/someone/2048.git", "someone/2048"),
            ("ssh://git@example.org:2222/games/2048", "example.org/games/2048"),
            ("/home/someone/2048.git", None),
            ("../other.copy/2048", None),
            (None, None),
        ],
    )
    def test_the_repository_is_the_remotes_without_its_password(self, folder, remote, repository):
        commit = committed(folder, remote)
        checkout = read_checkout(folder, ["my game/a.js"])
        assert (checkout.commit, checkout.repository, checkout.changed_files) == (commit, repository, ())
        assert "secret" not in repr(checkout)

    def test_a_subfolder_is_cited_by_its_path_in_the_repository(self, folder):
        commit = committed(folder, "https://github.com/a/b")
        (folder / "my game" / "new.js").write_text("")
        (folder / "elsewhere.js").write_text("")
        checkout = read_checkout(folder / "my game", ["a.js"])
        assert checkout.changed_files == ("new.js",)
        assert checkout.line_url("a.js", 1) == f"https://github.com/a/b/blob/{commit}/my%20game/a.js#L1"

    def test_a_folder_that_only_lies_inside_a_repository_has_no_commit(self, folder):
        committed(folder, "https://github.com/a/b")
        shutil.copytree(folder / "my game", folder / "download")
        assert read_checkout(folder / "download", ["a.js"]) == Checkout()

    def test_a_commit_that_the_remote_lacks_is_not_linked(self, folder):
        git(folder, "update-ref", "refs/remotes/origin/main", committed(folder, "https://github.com/a/b"))
        git(folder, "commit", "-qm", "Mine", "--allow-empty")
        assert read_checkout(folder, ["my game/a.js"]).line_url("my game/a.js", 1) is None


def test_the_originals_rules_load_nothing_heavy():
    code = "import sys, exact2048.cli.commands.rules; print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


@pytest.mark.slow
@pytest.mark.skipif(
    "EXACT2048_ORIGINAL" not in os.environ, reason="set EXACT2048_ORIGINAL to a checkout of the original"
)
def test_on_the_original_it_agrees_with_rules():
    found = fork_rules(Path(os.environ["EXACT2048_ORIGINAL"]))
    assert (found.checkout.commit, list(found.undetermined()), found.decided("alone")) == (COMMIT, [], ["Spawn value"])
    for ours, stated in zip(found.behaviours, BEHAVIOURS, strict=True):
        assert ours.as_original
        assert ours.located.lines
        for line in ours.located.lines:
            assert any(line.file == file and first <= line.line <= last for file, first, last in stated.sources)
