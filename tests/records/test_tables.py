import csv
import datetime
import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exact2048 import records
from tests.records.helpers import PARTS, SHEET, content, packed, refusal, workbook

A, B = "2,4/0,8", "2,2/0,0"


def facts(claim):
    return claim.row, claim.board, claim.score, claim.moves, claim.others


def rows(data):
    return [(claim.board, claim.score) for claim in content(data) if not claim.problem]


@pytest.mark.parametrize(
    "text",
    [
        f'board,score\n"{A}",16\n"{B}",0\n',
        f"board;score\n{A};16\n{B};0",
        f"board\tscore\n{A}\t16\n{B}\t0\n",
        f"sep=;\nboard;score\n{A};16\n{B};0\n",
        f'"Final Score", "Final Board"\n16, "{A}"\n0, "{B}"\n',
        f"SCORE (points);Board size;final_board\n16;2x2;{A}\n0;2x2;{B}\n",
        f"Leaderboard, by score\nExported today;;\n\nBoard;Score;\n\n{A};16;\n;;\n{B};0;\n\n",
        f'Best board; best score\nboard,score\n"{A}",16\n"{B}",0\n',
        f'board,score,note\n"{A}",16,x;board;score;y\n"{B}",0,\n',
        f"```csv\nboard;score\n{A};16\n{B};0\n```\n",
        f"|Board|Score|\n|---|--:|\n|{A}|16|\n|{B}|0|\n",
        f"name;board;score\nAl\0;{A};16\nBo;{B};0\n",
        f"replay_id;board;score\n1;{A};16\n2;{B};0\n",
        f"4x4-1_results\nboard;score\n{A};16\n{B};0\n",
        f"board;score\n{A};16\n\ufeffboard;score\n{B};0\n",
        f"board;score;best score;score rank\n{A};16;99;1\n{B};0;99;2\n",
    ],
)
def test_a_table_reads_the_same_however_it_is_laid_out(text):
    assert rows(text) == [(A, "16"), (B, "0")]
    assert not any(claim.problem for claim in content(text))


def test_other_columns_are_carried_through_under_names_of_their_own():
    table = content(f'Title\n\nname;board;;Moves;score;name;\nZoë;{A};x;5;"1 016";"two\nlines";\n')
    assert list(map(facts, table)) == [(4, A, "1 016", "5", {"name": "Zoë", "column 3": "x", "name (6)": "two\nlines"})]


def test_a_board_may_have_line_breaks_inside_its_quotes():
    claims = list(content('board,score\n"2 4\r\n0 8",16\n"2 2\n0 0",0\n'))
    assert [(claim.row, claim.board) for claim in claims] == [(2, "2 4\n0 8"), (3, "2 2\n0 0")]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (f'"{A},16', "never closed"),
        (f"{A},16", "it has 4 cells, but the header has 2"),
        (f'"{A}",20,160', "it has 3 cells"),
        ("x" * 200_000, "longer than the limit"),
    ],
    ids=lambda text: text[:20],
)
def test_one_bad_row_spoils_no_other(bad, cause):
    first, second, third = content(f'board,score\n"{A}",16\n{bad}\n"{B}",0\n')
    assert (first.board, first.problem, third.board, third.row, third.problem) == (A, None, B, 4, None)
    assert second.problem.place == "row 3"
    assert cause in second.problem.cause


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"board;points total won\n{A};25\n", "a board column but no score column"),
        (f"board;score;Score\n{A};16;20\n", "columns 2 ('score') and 3 ('Score') could both be the score"),
        (f"{A};16\n{B};0\n", "needs a header"),
    ],
)
def test_an_unclear_header_is_refused_with_its_cause(text, cause):
    assert cause in refusal(text)


@pytest.mark.parametrize("data", ["board,score\n\n", workbook(Claims=[["board", "score"]])], ids=["csv", "xlsx"])
def test_a_table_without_rows_does_not_pass_in_silence(data):
    (claim,) = content(data)
    assert "no rows" in claim.problem.cause


def test_a_table_that_vanishes_while_it_is_read_ends_with_a_problem(tmp_path):
    (path := tmp_path / "claims.csv").write_text("board;score\n" + f"{A};16\n" * 10_000)
    table = records.read(path).content
    path.unlink()
    assert [claim.problem.cause for claim in table] == ["there is no such file"]


def test_a_workbook_gives_its_cells_as_they_are_shown():
    day = datetime.datetime(2026, 9, 20)
    data = workbook(
        Notes=[["Read me"]],
        Claims=[["Results"], [], [None, "Day", "Final Board", "Score"], [None, day, A, 16.0], [], [None, None, B, 0]],
    )
    assert records.parse(data).format == "xlsx"
    assert list(map(facts, content(data))) == [
        (4, A, "16", "", {"Day": "2026-09-20"}),
        (6, B, "0", "", {"Day": ""}),
    ]


def test_every_sheet_with_a_header_is_read():
    table = content(workbook(May=[["board", "score"], [A, 16]], June=[["score", "board", "name"], [0, B, "Al"]]))
    assert [(claim.sheet, claim.board) for claim in table] == [("May", A), ("June", B)]


def test_a_board_code_that_a_workbook_has_rounded_is_not_taken_for_a_board():
    (claim,) = content(workbook(Claims=[["board", "score"], [9876543211234560, 16]]))
    assert claim.board == "9.87654321123456E+15"


def with_rows(xml):
    return list(content(packed({SHEET: PARTS[SHEET].replace("</worksheet>", f"{xml}</worksheet>")})))


@pytest.mark.parametrize(
    ("cell", "shown"),
    [
        ("><v>0.30000000000000004</v>", "0.3"),
        ("><v>2.016E4</v>", "20160"),
        ('s="1"><v>31</v>', "1904-02-01"),
        ('s="1"><v>1.5</v>', "1904-01-02 12:00:00"),
        ('s="1"><v>1e99</v>', "1e99"),
        ('t="b"><v>1</v>', "TRUE"),
        ('t="e"><f>1/0</f><v>#DIV/0!</v>', "#DIV/0!"),
        ('t="s"><v>2</v>', "#REF!"),
        ('t="str"><v>a_x000D_b_x005F_x000D_</v>', "a\rb_x000D_"),
        ("><f>4*4</f><v>16</v>", "16"),
        ("><f>4*4</f><v/>", "=4*4"),
        ('t="str"><f>""</f><v/>', ""),
    ],
)
def test_each_kind_of_cell(cell, shown):
    _, claim = with_rows(f'<row><c r="AA4" {cell}</c><c r="B4"><v>8</v></c></row>')
    assert facts(claim) == (4, "", "8", "", {"note": shown})


def test_no_row_of_a_workbook_is_lost_for_being_out_of_order():
    claims = with_rows('<x:row r="2"><x:c r="B2"><x:v>8</x:v></x:c></x:row>')
    assert [(claim.row, claim.board, claim.score) for claim in claims] == [(3, A, "16"), (2, "", "8")]


@pytest.mark.parametrize(
    ("cell", "score"),
    [
        ("3.87208E+05", "387208"),
        ("3,872080000e+05", "387208"),
        ("3.8721E+05", "3.8721E+05"),
        ("3.872085E+05", "3.872085E+05"),
    ],
)
def test_scientific_notation_is_read_only_if_it_has_every_digit(cell, score):
    (claim,) = content(f"board;score;moves;name\n{A};{cell};{cell}; Al \n")
    assert (claim.score, claim.moves, claim.others) == (score, score, {"name": "Al"})


def written(*values):
    records.CsvWriter(stream := io.BytesIO(), values).write(values)
    return stream.getvalue().decode()


def test_ordinary_text_and_numbers_are_written_unchanged():
    line = 'Zoë,"2,4/0,8",a-b,-5,0.25,,"say ""hi"""\r\n'
    assert written("Zoë", A, "a-b", -5, 0.25, None, 'say "hi"') == 2 * line


@given(st.text("=+-@＝ \t\r\n;,\"'\0\x1b1A", max_size=12))
def test_no_text_becomes_a_formula_whatever_separator_a_spreadsheet_assumes(text):
    for separator in ",;\t":
        for row in csv.reader(io.StringIO(written("x", text, "y"), newline=""), delimiter=separator):
            assert not any(re.match(r"\s*[=+\-@＝]", cell) for cell in row)
