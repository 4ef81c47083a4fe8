"""The pages of `audit --report` and `compare --report`, read as a browser would read them."""

import re
from dataclasses import replace
from html.parser import HTMLParser

import pytest

from exact2048 import Board, Game, forensics, records
from exact2048.records import Record, Undo
from exact2048.reports.pages import AuditReport, audit, comparison_page
from exact2048.reports.pages.geometry import Axis, Chart
from tests.records.helpers import played, samples

WORKED_TILES = "65536 32768 16384 8192 4096 2048 1024 512 256 128 64 16 8 4 2 2"
HOSTILE = '</title><script>alert(1)</script><img src=x onerror="alert(2)">{{7*7}}\x1b\u202e'


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self._pieces = [], []
        html.encode()
        self.feed(html)
        self.text = " ".join(" ".join(self._pieces).split())

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        if self.lasttag != "style":
            self._pieces.append(data)

    def values(self, attribute):
        return [attributes[attribute] for _, attributes in self.tags if attribute in attributes]


def page_of(results):
    report = AuditReport()
    for result in results:
        report.add(result)
    return Page(report.html())


def assert_self_contained(page):
    assert not {"script", "img", "link", "iframe", "object"} & {tag for tag, _ in page.tags}
    assert not any(name.startswith("on") or name == "src" for _, attributes in page.tags for name in attributes)
    assert set(page.values("href")) <= {f"#{name}" for name in page.values("id")}
    assert not re.search("nan|inf", " ".join(page.values("d")))


@pytest.fixture(scope="module")
def long_games(data):
    paths = [data / "long-a.vrs", data / "long-b.vrs"]
    return paths, list(forensics.audit(paths))


def test_the_page_of_a_game_has_its_verdict_board_terms_charts_and_caveat(long_games):
    result = long_games[1][0]
    page = page_of([result])
    assert_self_contained(page)
    assert page.text.startswith("Unlikely")
    assert re.search(
        r"T: .* 1,965,924 W: .* − 131,040 4b: 4 × 5,891 spawned 4s − 23,564 the score = 1,811,320", page.text
    )
    labels = page.values("aria-label")
    assert f"The board, row by row: {result.board}" in labels
    assert "4s spawned, move by move" in labels
    assert sum(label.startswith("Evidence") for label in labels) == len(result.tests) > 0
    assert "best of many games" in page.text


def test_the_page_of_a_comparison_explains_the_gap_and_audits_both_games(long_games):
    paths, audits = long_games
    page = Page(comparison_page(forensics.compare_files(*paths), audits))
    assert_self_contained(page)
    for part in ("A is 432 points ahead", "−23,564 −23,996 +432", "25.3%", "gap over time", "Audit of B unlikely"):
        assert part in page.text


@pytest.mark.parametrize(
    ("scores", "headline"),
    [
        ((1810888, 1811320), "B is 432 points ahead"),
        ((1811320, 1811320), "The scores are equal"),
        ((1811320, 1811321), "B is impossible"),
        ((1, 10**30), "Both are impossible"),
    ],
)
def test_two_scores_without_moves_have_no_gap_over_time(scores, headline):
    page = Page(comparison_page(forensics.compare_scores(WORKED_TILES, *scores)))
    assert page.text.startswith(headline)
    assert "over time" not in page.text


def test_names_and_notes_stay_text():
    record = replace(Record.from_game(played()), notes={HOSTILE: HOSTILE}, other_rules=HOSTILE)
    result = forensics.audit_record(record, HOSTILE + "\udcff")
    (unreadable,) = forensics.audit_bytes(b"", HOSTILE)
    pair = forensics.compare_scores("2 2", 0, 0)
    pair = replace(pair, a=pair.a._replace(name=HOSTILE))
    for page in (page_of([result]), page_of([unreadable]), page_of([result, unreadable]), Page(comparison_page(pair))):
        assert_self_contained(page)
        assert HOSTILE[:-2] + r"\x1b\u202e" in page.text
        assert page.text.isprintable()


ODD_FILES = samples() | {
    "no moves": b"4x4-1_O00O0g",
    "opening on one cell": b"4x4-1_O00O00",
    "blocked": b"4x4-1_O00O0gO1M",
    "tile set": b"board,score\n2 2,0",
    "absurd score": b"board,score\n4 4 4," + b"9" * 39,
    "largest": records.encode(Record.from_game(Game(board=Board.empty(16).place((0, 0), 2**40), score=7))).data,
}


@pytest.mark.parametrize("name", ODD_FILES)
def test_every_kind_of_result_has_a_page_that_gives_its_reasons(name):
    for result in forensics.audit_bytes(ODD_FILES[name]):
        page = page_of([result])
        assert_self_contained(page)
        assert all(reason in page.text for reason in result.reasons)
        assert "None" not in page.text


def test_a_custom_start_adds_its_score_to_the_terms():
    game = Game(board=Board.parse("64,64/0,0"), score=600, random=lambda: 0)
    game.move("left")
    text = page_of([forensics.audit_record(Record.from_game(game))]).text
    assert re.search(r"at the start 600 T: .* \+ 130 W: .* − 2 4b: .* − 0 the score = 728", text)


def test_a_table_lists_every_row_with_the_flagged_ones_first():
    table = "board;score\n" + "2048 16 4 2;20160\n" * 150 + "2048 16 4 2;20161\n3;4\n"
    page = page_of(forensics.audit_bytes(table.encode(), "claims.csv"))
    assert_self_contained(page)
    assert page.text.startswith("150 of 152 consistent")
    assert "chance alone" in page.text
    assert re.findall(r"row (\d+)", page.text)[:2] == ["152", "153"]
    assert {int(row) for row in re.findall(r"row (\d+)", page.text)} >= set(range(2, 154))
    assert sum(tag == "article" for tag, _ in page.tags) == 1


def test_a_consistent_game_with_undo_says_so_even_in_a_long_list():
    result = forensics.audit_record(replace(Record.from_game(played(moves=5)), undos=(Undo(5),)))
    assert page_of([result] * (audit.MOST_DETAILED + 1)).text.count("used undo") == audit.MOST_DETAILED + 1


def test_a_page_stops_growing_but_counts_everything(monkeypatch):
    monkeypatch.setattr(audit, "MOST_LISTED", 3)
    page = page_of(list(forensics.audit_bytes(b"")) * 1000)
    assert "1,000 unreadable" in page.text
    assert "The first 3 are listed" in page.text
    assert sum(tag == "tr" for tag, _ in page.tags) == 1 + 3


def test_no_results_make_a_page_too():
    assert page_of([]).text.startswith("Nothing to audit")


def test_a_chart_puts_larger_values_higher_and_farther_right():
    chart = Chart("", Axis(0, 200), Axis(-10, 30))
    chart.line("main", [(0, -10), (50, 0), (200, 30)])
    assert chart.marks[0].path == "M0,100 25,75 100,0"
