"""The page of `audit --report`, read as a browser would read them."""

import re
from dataclasses import replace
from html.parser import HTMLParser

import pytest

from exact2048 import Board, Game, forensics, records
from exact2048.forensics.audits import Case
from exact2048.records import Record, Undo
from exact2048.show import html
from tests.records.helpers import played, samples

HOSTILE = '</title><script>alert(1)</script><img src=x onerror="alert(2)">{{7*7}}\x1b\u202e'


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self._pieces = [], []
        text.encode()
        self.feed(text)
        self.text = " ".join(" ".join(self._pieces).split())

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        if self.lasttag != "style":
            self._pieces.append(data)

    def values(self, attribute):
        return [attributes[attribute] for _, attributes in self.tags if attribute in attributes]


def page_of(results, most_listed=None):
    case = Case(most_listed=most_listed)
    for result in results:
        case.add(result)
    return Page(html.report(case.blocks()))


def assert_self_contained(page):
    assert not {"script", "img", "link", "iframe", "object"} & {tag for tag, _ in page.tags}
    assert not any(name.startswith("on") or name == "src" for _, attributes in page.tags for name in attributes)
    assert set(page.values("href")) <= {f"#{name}" for name in page.values("id")}
    assert not re.search("nan|inf", " ".join(page.values("d")))


def test_the_page_of_a_game_has_its_verdict_board_terms_charts_and_caveat(data):
    (result,) = forensics.audit(data / "long-a.vrs")
    page = page_of([result])
    assert_self_contained(page)
    assert page.text.split(" · ")[0].endswith("long-a.vrs: unlikely")
    assert re.search(r"T 1,965,924 .* W 131,040 .* 4b 23,564 b = 5,891 spawned 4s = Score 1,811,320", page.text)
    assert f"Row by row: {result.board}" in page.values("aria-label")
    assert "4s above or below the average" in page.text and "Survivals: flagged" in page.text
    assert "best of many games" in page.text


def test_names_and_notes_stay_text():
    record = replace(Record.from_game(played()), notes={HOSTILE: HOSTILE}, other_rules=HOSTILE)
    result = forensics.audit_record(record, HOSTILE + "\udcff")
    (unreadable,) = forensics.audit_bytes(b"", HOSTILE)
    for page in (page_of([result]), page_of([unreadable]), page_of([result, unreadable])):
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
    assert re.search(r"Start 600 .* T 130 .* W 2 .* 4b 0 .* = Score 728", text)


def test_a_table_lists_every_row_once_with_the_question_first_and_then_the_flagged_one():
    table = "board;score\n" + "2048 16 4 2;20160\n" * 75 + "2048 16 4 2;20161\n3;4\n" + "2048 16 4 2;20160\n" * 75
    page = page_of(forensics.audit_bytes(table.encode(), "claims.csv"))
    assert_self_contained(page)
    assert page.text.startswith("1 question to settle; claims.csv, row 77: impossible")
    rows = list(map(int, re.findall(r"(?<!oard, )\brow (\d+)", page.text.partition("152 audited")[2])))
    assert rows[:2] == [78, 77] and sorted(rows) == list(range(2, 154))


def test_a_consistent_game_with_undo_says_so_even_in_a_long_list():
    result = forensics.audit_record(replace(Record.from_game(played(moves=5)), undos=(Undo(5),)))
    assert page_of([result] * 30).text.count("used undo") == 30


def test_a_report_and_copied_text_hold_the_player_and_the_claim_but_no_other_column():
    table = b"Timestamp,Email,Player,Board,Score\n" + b"".join(
        b"9:0%d,%s@example.org,%s,2048 16 4 2,%d\n" % (n, name.lower(), name, score)
        for n, (name, score) in enumerate([(b"Ana", 20160), (b"Ben", 20161), (b"Cy", 20160), (b"Di", 20160)])
    )
    results = list(forensics.audit_bytes(table))
    for text in (page_of(results).text, page_of(results[1:2]).text, results[1].as_post()):
        assert "Ben" in text and "20,161" in text and "example.org" not in text and "9:0" not in text


def test_a_report_counts_a_hidden_row_and_says_nothing_else_of_it():
    shown, secret = forensics.audit_bytes(b"player,board,score\nAna,2048 16 4 2,20160\nSecret,2048 16 4 2,20161\n")
    secret = replace(secret, origin=secret.origin._replace(hidden=True))
    for page in (page_of([shown, secret]), page_of([secret])):
        assert "hides them: 1 row" in page.text and "Secret" not in page.text and "20,161" not in page.text


def test_a_page_stops_growing_but_counts_everything():
    page = page_of(list(forensics.audit_bytes(b"")) * 1000, most_listed=3)
    assert "1,000 unreadable" in page.text and "Only the first 3" in page.text
    assert page.text.count("It is empty") == 3
