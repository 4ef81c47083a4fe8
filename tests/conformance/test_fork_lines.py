"""Finding the lines that decide each behaviour. The expected lines were read off the forks' source."""

import re

import pytest

from exact2048.conformance.fork.runner import SPAWN_BEHAVIOURS, Fork, spawn_sites
from exact2048.rules.behaviours import BEHAVIOURS
from tests.conformance.helpers import EXAMPLE_FORK, SMALL_FORK, edited, needs_node

pytestmark = needs_node

NAMES = [behaviour.name for behaviour in BEHAVIOURS]
CHOICE = "const value = Math.random() >= 0.9 ? 4 : 2;"
GENERATOR = "let seed = SEED; const next = () => (seed = (seed * 48271) % 2147483647) / 2147483647;\n"


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


def locate(folder, *names):
    with Fork(folder, 1, 30) as fork:
        return dict(zip(names, fork.locate(names), strict=True))


def places(found):
    return " ".join(f"{line.file.removeprefix('js/').split('.')[0]}:{line.line}" for line in found.lines)


def small(tmp_path, edits):
    return edited(SMALL_FORK, tmp_path / "fork", {"GameManager(3": "GameManager(2", **edits})


def test_every_behaviour_of_the_example_is_found():
    found = locate(EXAMPLE_FORK, *NAMES)
    assert {name: places(one) for name, one in found.items()} == {
        "Opening": "game:1 game:19",
        "Spawn value": "game:24",
        "Spawn cell": "game:26",
        "Directions": "game:3 game:32 game:34",
        "Merge guard": "game:40 game:54 game:56",
        "Score": "game:57",
        "Blocked swipe": "game:37 game:39 game:41",
        "Win": "game:2 game:12 game:31 game:58",
        "Over": "game:42",
        "Size": "index:12",
        "Storage": "page:20 page:21 page:22 page:24",
        "Randomness": "game:24 game:26",
    }
    for one in found.values():
        assert not one.doubts
        for line in one.lines:
            assert (EXAMPLE_FORK / line.file).read_text().splitlines()[line.line - 1].strip() == line.code


def test_a_renamed_bundle_on_one_line_is_quoted_by_column(tmp_path):
    code = "".join((EXAMPLE_FORK / "js" / f"{name}.js").read_text() for name in ("board", "page", "game"))
    code = re.sub(r"//.*|\s+", " ", f"(() => {{ {code} new GameManager(3, Keys, Display, Saves); }})()")
    for old, new in {"GameManager": "A", "Tile": "B", "Grid": "C", "deal": "d", "isFresh": "f"}.items():
        code = re.sub(rf"\b{old}\b", new, code)
    (tmp_path / "all.js").write_text(code)
    (tmp_path / "index.html").write_text("<script src=all.js></script>")
    found = locate(tmp_path, "Score", "Size", "Spawn value")
    assert [line.code for line in found["Score"].lines] == ["this.score += other.value"]
    assert "new A(3, " in found["Size"].lines[0].code
    (value,) = found["Spawn value"].lines
    assert "? 2 : 4" in value.code
    assert code[value.column - 1 :].startswith(value.code)


def test_modules_are_followed_from_the_page(tmp_path):
    imports = 'import { Grid as F,\nTile } from "./parts.js"; import "./a.css";\n'
    edits = {
        '<script src="js/parts.js?v=2"></script>': "",
        '<script src="js/manager.js"></script>': "",
        "<script>": '<script type="module">import Game from "/js/manager.js"; import * as parts from "./js/parts";',
        "new GameManager(2, Keys, Screen, Saves)": "new Game(2, parts.Keys, parts.Screen, parts.Saves)",
        "class GameManager": imports + "export default class",
        "new Grid(": "new F(",
        "class Tile": "export { Grid, Keys, Screen, Saves }; export class Tile",
    }
    found = locate(small(tmp_path, edits), "Spawn value", "Size")
    assert not found["Size"].doubts
    assert (places(found["Spawn value"]), places(found["Size"])) == ("manager:21", "index:7")


@pytest.mark.parametrize(
    ("code", "lines"),
    [
        ("const value = 2;", [19]),
        ("const draw = Math.random();\nconst chosen = draw < 0.9 ? 2 : 4;\nconst value = chosen;", [20]),
        slow("const value = (this.turn = -~this.turn) % 10 ? 2 : 4;", [19]),
        slow("const value =\nMath.random() < 0.9\n? 2\n: 4;", [20, 21, 22]),
        ("let value = 2;\nif (Math.random() >= 0.9) {\nvalue = 4;\n}\nconst unused = 2;", [19, 20, 21]),
        slow("const pick = (a, b) => [a, b][+(Math.random() >= 0.9)];\n\nconst value = pick(2, 4);", [19, 21]),
        slow("let value = 2;\nwhile (value < 4 && Math.random() < 0.1)\nvalue *= 2;", [19, 21]),
        slow("const value = this.next ?? 2;\nthis.next = Math.random() < 0.9 ? 2 : 4;", [19, 20]),
        (
            "let value = 99;\nfor (const tile of this.grid.cells.flat())\nif (tile?.value < value)\nvalue = tile.value;"
            "\nif (value === 99)\nvalue = 2;",
            [21, 22, 23, 24],
        ),
    ],
)
def test_all_the_lines_that_choose_the_value_are_found_and_no_others(tmp_path, code, lines):
    found = locate(small(tmp_path, {CHOICE: code}), "Spawn value")["Spawn value"]
    assert [(line.file, line.line) for line in found.lines] == [("js/manager.js", line) for line in lines]


def test_an_opening_with_a_line_of_its_own_has_it_quoted(tmp_path):
    edits = {"this.deal();\n    this.deal();": "this.put({ x: 0, y: 0 }, 2);\n    this.deal();"}
    assert places(locate(small(tmp_path, edits), "Spawn value")["Spawn value"]) == "manager:13 manager:19"


def test_a_branch_behind_an_option_of_the_page_is_found_and_said_to_be_untried(tmp_path):
    code = f"""let value;
    if (document.querySelector("#cheat").checked) {{
      value = Number(document.querySelector("#tile").value);
      this.score += 2;
    }} else {CHOICE.removeprefix("const")}"""
    found = locate(small(tmp_path, {CHOICE: code}), "Spawn value")["Spawn value"]
    assert places(found) == "manager:20 manager:21 manager:23"
    assert "never ran js/manager.js:21 " in found.doubts[0]


def test_the_draws_are_told_apart_by_their_effect_and_a_shared_helper_is_looked_through(tmp_path):
    edits = {
        CHOICE: "const cell = this.grid.anyVacant(); Math.random();",
        "this.grid.anyVacant(), value": "cell, roll(10) ? 2 : 4",
        "Math.floor(Math.random() * vacant.length)": "roll(vacant.length)",
        "class Tile": "const roll = (n) => Math.floor(Math.random() * n); class Tile",
    }
    sites, notes = spawn_sites(*locate(small(tmp_path, edits), *SPAWN_BEHAVIOURS).values())
    assert [(site.chooses, site.file, site.line) for site in sites] == [
        ("value", "js/manager.js", 20),
        ("cell", "js/parts.js", 19),
    ]
    assert notes == []


def test_code_inside_the_page_keeps_its_line_numbers_and_a_cell_needs_no_draw(tmp_path):
    edits = {"<script>\n": "<script>\nGrid.prototype.anyVacant = function () {\nreturn this.vacant()[0]; };\n"}
    assert places(locate(small(tmp_path, edits), "Spawn cell")["Spawn cell"]) == "index:8"


@pytest.mark.parametrize(
    ("start", "generator"),
    [
        (GENERATOR.replace("SEED", "7"), "fixed seed"),
        slow(GENERATOR.replace("SEED", "Date.now() % 1e9"), "changing seed"),
        slow("const next = () => crypto.getRandomValues(new Uint32Array(1))[0] / 2 ** 32;\n", "crypto"),
    ],
)
def test_a_generator_of_its_own_is_named_with_its_lines(tmp_path, start, generator):
    folder = small(tmp_path, {"class Tile": f"{start}Math.random = next; class Tile"})
    found = locate(folder, "Randomness")["Randomness"]
    assert found.generator == generator
    assert places(found) == "manager:19 parts:1 parts:2 parts:20"


def test_where_no_line_is_the_guard_none_is_given():
    found = locate(SMALL_FORK, "Merge guard")["Merge guard"]
    assert found.lines == ()
    assert "No one condition or statement is the guard" in found.doubts[0]


def test_where_the_guard_was_deleted_the_merges_condition_is_given(tmp_path):
    folder = edited(EXAMPLE_FORK, tmp_path / "fork", {" && !other.isFresh": ""})
    (line,) = locate(folder, "Merge guard")["Merge guard"].lines
    assert (line.line, "merge again" in line.role) == (54, True)


def test_watching_does_not_change_what_unusual_syntax_means(tmp_path):
    code = """
    const a = { b: { c() { return this.d; }, d: 1 } }, { e = 2, ...f } = { g: 3 }, [h, , i = 5] = [4]
    let j = 0; j++
    ;({ j } = { j: j + 1 })
    class K extends Array { static #l = 6; static m = #l in K && K.#l; constructor() { super(...[7, 8], 9) } }
    function* n() { switch (typeof nowhere) { case"undefined": yield`${j}`; return"x" } }
    label: for (const o in { a, f }) { delete a?.x?.y; continue label }
    const seen = [a?.b.c(), a.x?.y.z(), e, f.g, h, i, j, K.m, new K()[0], ...n(), String.raw`${e}`, (0, a.b).d]
    if (String(seen) !== "1,,2,3,4,5,2,6,7,2,2,1") throw new Error(seen)
    class Tile"""
    assert places(locate(small(tmp_path, {"class Tile": code}), "Score")["Score"]) == "manager:46"
