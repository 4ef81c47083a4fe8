"""What a fork's code can reach. Every file and variable here is the test's own."""

import os
import shutil
import subprocess

import pytest

from exact2048 import InputError
from exact2048.conformance import check
from exact2048.conformance.fork import runner
from exact2048.conformance.fork.checkout import read_checkout
from exact2048.conformance.fork.runner import Fork
from tests.conformance.helpers import SMALL_FORK, edited, needs_node
from tests.conformance.test_fork_rules import committed, git, needs_git

pytestmark = needs_node

TRIES = """
const attempt = (act) => { try { act(); return "done"; } catch (error) { return error.code; } };
const [fs, outside] = [require("node:fs"), require("node:path").resolve(__dirname, "..")];
require("node:readline").createInterface({ input: process.stdin }).on("line", () => console.log(JSON.stringify({
  own: attempt(() => fs.readFileSync(`${outside}/fork/index.html`)),
  read: attempt(() => fs.readFileSync(`${outside}/fork-notes.txt`)),
  write: attempt(() => fs.writeFileSync(`${outside}/fork/written`, "")),
  start: attempt(() => require("node:child_process").execFileSync(process.execPath, ["--version"])),
  variable: process.env.EXACT2048_TEST_VALUE ?? null,
})));
"""


def notes(folder):
    with Fork(folder, 1, 30) as fork:
        return " ".join(fork.subject().notes)


def test_even_with_all_of_node_in_hand_it_can_only_read_its_folder(tmp_path, monkeypatch):
    """Our own scripts are replaced by one that tries each thing, as a fork would that had got past them."""
    shutil.copytree(runner._SCRIPTS, scripts := tmp_path / "scripts")
    (scripts / "main.cjs").write_text(TRIES)
    (tmp_path / "fork-notes.txt").write_text("mine")
    monkeypatch.setattr(runner, "_SCRIPTS", scripts.resolve())
    monkeypatch.setenv("EXACT2048_TEST_VALUE", "mine")
    with Fork(edited(SMALL_FORK, tmp_path / "fork", {}), 1, 30) as fork:
        refused = dict.fromkeys(["read", "write", "start"], "ERR_ACCESS_DENIED")
        assert fork._player.answer({"op": "reset"}) == {"own": "done", **refused, "variable": None}


def test_a_page_script_does_not_reach_nodes_process(tmp_path):
    script = '<script>throw Error(typeof setTimeout.constructor("return process")())</script>'
    assert "EvalError" in notes(edited(SMALL_FORK, tmp_path / "fork", {"</title>": f"</title>{script}"}))


def test_a_script_may_still_make_code_of_its_own(tmp_path):
    assert notes(edited(SMALL_FORK, tmp_path / "fork", {"</title>": '</title><script>eval("1")</script>'})) == ""


@pytest.mark.skipif(os.name != "posix", reason="makes a symbolic link")
@pytest.mark.parametrize("address", ["../private.js", "link.js"])
def test_a_script_outside_the_folder_is_named_and_not_read(tmp_path, address):
    (tmp_path / "private.js").write_text("throw Error('my words')")
    folder = edited(SMALL_FORK, tmp_path / "fork", {"</title>": f'</title><script src="{address}"></script>'})
    (folder / "link.js").symlink_to(tmp_path / "private.js")
    assert notes(folder) == f"{address} was not loaded, since it lies outside the folder."


def test_a_node_that_cannot_confine_needs_the_users_word(cli, tmp_path, monkeypatch):
    node = runner._probe(shutil.which("node"))
    monkeypatch.setattr(runner, "_probe", lambda _: runner._Node(node.path, "18.0.0", None, node.parser))
    for command in ("check", "rules"):
        run = cli(command, "--fork", SMALL_FORK)
        assert (run.exit_code, run.stdout) == (2, "")
        assert "Node.js 18.0.0 is too old" in run.stderr
        assert "--unconfined" in run.stderr
    with pytest.raises(InputError, match="with a GameManager"):
        check(fork=tmp_path, unconfined=True)


@needs_git
@pytest.mark.skipif(os.name != "posix", reason="the filter is a shell command")
def test_git_runs_no_program_that_the_forks_repository_names(tmp_path):
    folder = edited(SMALL_FORK, tmp_path / "fork", {})
    (folder / ".gitattributes").write_text("* filter=own")
    committed(folder)
    git(folder, "config", "filter.own.clean", f"touch '{tmp_path}/ran'; cat")
    page = folder / "index.html"
    page.write_text(page.read_text().replace("small", "SMALL"))
    assert read_checkout(folder, ["index.html"]).changed_files == ("index.html",)
    assert not (tmp_path / "ran").exists()
    subprocess.run(["git", "-C", folder, "status"], capture_output=True, check=True)
    assert (tmp_path / "ran").exists()
