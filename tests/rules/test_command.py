import json
from pathlib import Path

from exact2048.rules.behaviours import BEHAVIOURS, MYTHS


def test_the_page_is_what_the_command_prints(cli):
    page = Path(__file__).parents[2] / "docs" / "rules.md"
    assert page.read_text() == cli("rules", "--markdown").stdout, "Run: exact2048 rules --markdown > docs/rules.md"


def test_each_behaviour_comes_with_its_source_its_check_and_its_limit(cli):
    words = " ".join(cli("rules", "--full").stdout.split())
    for behaviour in BEHAVIOURS:
        assert all(str(part) in words for part in (*behaviour.sources, behaviour.check, behaviour.does_not_prove))
    assert all(myth.truth in words for myth in MYTHS)


def test_the_json_names_the_pinned_commit_and_the_lines(cli):
    answer = json.loads(cli("rules", "--json").stdout)
    assert answer["commit"] == "478b6ec346e3787f589e4af751378d06ded4cbbc"
    (source,) = next(entry for entry in answer["behaviours"] if entry["name"] == "Spawn value")["sources"]
    assert (source["file"], source["first"]) == ("js/game_manager.js", 71)
