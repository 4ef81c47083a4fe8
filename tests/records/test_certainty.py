"""An accusation must be earned: what a table's rows vouch for, and what stays a question."""

import html
import json
import random
import re
import unicodedata

import pytest

from exact2048 import Board, InputError
from exact2048.forensics import audit, audit_bytes, judge_claim
from exact2048.records import ReadOptions
from exact2048.records.certainty import COVERED, STATED, Guess, Question, Reading
from exact2048.records.typed import position_in
from tests.records.helpers import played, verse_text, workbook

OK, NO, ASKS = "consistent", "impossible", "unreadable"
GAMES = [played(seed=seed, moves=100 + seed) for seed in range(12)]


def results(text, **options):
    return list(audit_bytes(text.encode() if isinstance(text, str) else text, options=ReadOptions(**options)))


def verdicts(text, **options):
    return [str(result.verdict) for result in results(text, **options)]


def said(found):
    return " ".join(reason for result in found for reason in result.reasons)


def table(header, row, false=None, at=5):
    """Twelve honest games, with `false` in place of one."""
    rows = [row(game, number) for number, game in enumerate(GAMES)]
    rows[at] = (false or row)(GAMES[at], at)
    return "\n".join([header, *rows])


def test_only_a_stated_or_vouched_reading_accuses():
    def settled(guesses):
        return Reading(21, guesses).settle(int, lambda number: "It is odd." if number % 2 else "")

    question = InputError("score", "it was guessed", "State it")
    assert (
        settled(STATED) == settled([Guess(question, vouched=True)]) == settled([Guess.unless(question, 3)]) == (21, ())
    )
    assert settled([Guess.unless("It was read as 2.", 2)]) == (2, ("It was read as 2.",))
    for guess in Guess(question), Guess.unless(question, 3, 2):
        with pytest.raises(Question, match=r"It is odd\. But it was guessed\. State it"):
            settled([guess])


@pytest.mark.parametrize(
    ("name", "scores", "words"),
    [
        ("tables/last-and-best.csv", [34028], ""),
        ("tables/league-points.csv", [6980], ""),
        ("tables/two-replays/claims.csv", [7124], "a.json is another game"),
        ("tables/second-table.csv", [6980, 7124], "Not judged"),
        ("tables/footer.csv", [6980, 7124, 5652], "row 6"),
        ("tables/footer-de.csv", [6980, 7124, 5652], "rows 5, 6"),
        ("tables/total-counted.csv", [6980, 7124], "row 4"),
        ("tables/footnote.csv", [6980], ""),
        ("tables/scores-heading.csv", [6980], ""),
        ("tables/aligned-by-spaces.txt", [3544, 1768, 7296, 352, 3320, 4200], ""),
        ("tables/bold.md", [6980], ""),
        ("tables/wrapped.json", [6980], ""),
        ("tables/readme-sheet.xlsx", [6980, 7124, 5652], "'Read me' holds no claims"),
        ("tables/mixed-encoding.csv", [6980, 7124], ""),
        ("logs/parallel-lists.json", [3544, 1768, 7296, 352, 3320, 4200], "top tile is 512"),
    ],
)
def test_an_ordinary_table_is_read(data, name, scores, words):
    found = list(audit(data / name))
    assert [(str(result.verdict), result.score) for result in found] == [(OK, score) for score in scores]
    assert words in said(found)


@pytest.mark.parametrize(
    ("name", "doubt"),
    [
        ("tables/total-moves.csv", "only the count of moves"),
        ("tables/short-row.tsv", "may have shifted"),
        ("tables/halved.csv", "half of each merge"),
        ("tables/forgotten-tile.csv", "leave out repeats"),
        ("replays/left-the-formation.rpl", "gap after move"),
    ],
)
def test_an_innocent_reading_makes_a_question(data, name, doubt):
    last = list(audit(data / name))[-1]
    assert (last.verdict, doubt in last.reasons[0], "does not fit" in last.reasons[0]) == (ASKS, True, True)


@pytest.mark.parametrize("name", ["total-moves.csv", "halved.csv", "forgotten-tile.csv"])
def test_stating_the_score_column_settles_the_question(data, name):
    assert verdicts((data / "tables" / name).read_bytes(), score_column="Score") == [NO]


def test_where_most_rows_fail_the_table_has_one_question_with_the_likely_cause(data):
    text = (data / "tables" / "score-is-tile-sum.csv").read_text() + "2 8 4 2 8 4 2 4 32 8 4 2 2 32 16 4,9000\n"
    finding, *rows, cheat = results(text)
    assert (finding.row, finding.verdict, "the sum of the tiles" in finding.reasons[0]) == (None, ASKS, True)
    assert [(row.verdict, row.reasons[0]) for row in rows] == [(ASKS, COVERED)] * 6
    assert (cheat.verdict, "too high" in cheat.reasons[0]) == (ASKS, True)


def test_a_mode_column_gives_the_size(data):
    ana, ben, cy, _ = audit(data / "tables" / "mode-column.csv")
    assert (ana.verdict, ben.verdict, cy.verdict) == (OK, NO, OK)
    assert "3x3" in ben.reasons[0] and "No size" not in said([ana, ben, cy])


@pytest.mark.parametrize(
    ("header", "row", "false"),
    [
        ("Player;Board;Score", lambda g, n: f"P{n};{g.board};{g.score}", lambda g, n: f"X;{g.board};{g.score * 3}"),
        ("nimi;lauta;pisteet", lambda g, n: f"P{n};{g.board};{g.score}", lambda g, n: f"X;{g.board};{g.score + 2}"),
        ("Player,Result,Max", lambda g, n: f"P{n},{g.score},{g.board.tiles[0]}", lambda g, n: f"X,{g.score},4096"),
        ("Name,Pts", lambda g, n: f"P{n},{g.score} pts", lambda g, n: f"X,{g.score + 2}.00"),
        # One program does not halve just one of its scores.
        ("run,score,tile", lambda g, n: f"{n},{g.score},{g.board.tiles[0]}", lambda g, n: f"{n},10000,2048"),
    ],
)
def test_rows_that_fit_vouch_for_the_one_that_does_not(header, row, false):
    assert verdicts(table(header, row)) == [OK] * 12
    assert verdicts(table(header, row, false)) == [OK] * 5 + [NO] + [OK] * 6


@pytest.mark.parametrize(
    ("false", "at", "doubt"),
    [
        ("Spieltage,7,", 11, "ends the table"),
        (",7,", 5, "another shape"),
        ("X,10000,2048", 5, "half of each merge"),
        ("X,5200000,", 5, "larger than 4x4"),
    ],
)
def test_nothing_vouches_for_a_row_that_is_unlike_the_others(false, at, doubt):
    text = table("Player,Score,Top tile", lambda g, n: f"P{n},{g.score},{g.board.tiles[0]}", lambda *_: false, at)
    found = results(text)
    assert [result.verdict for result in found] == [ASKS if n == at else OK for n in range(12)]
    assert doubt in found[at].reasons[0]


BARE = "Ana,6980\nBen,7124\nCy,5652\nDi,20160\n"


@pytest.mark.parametrize(
    "text",
    [
        f"Player,Score\n{BARE}Anzahl,4\nMittelwert,9979\nStandardabweichung,6821\nMax,20160\nMin,5652",
        f"Player,Score\nGames,17\n{BARE}",
        f"Player,Score\n{BARE}Name,Moves\nAna,301\nBen,803\nCy,405\nDi,120",
        f"Player,Score\n{BARE}Schnitt,9979\nEd,400\nFlo,404\nSchnitt,402\nGus,800",
        "Player,Games,Score,Highest tile\nAna,8,6980,4096\nB,1,7124,512\nC,1,5652,512",
        "Player,Variant,Score,Top tile\nAna,Classic,6980,512\nB,Fibonacci,6765,512\nC,Classic,5652,512",
    ],
)
def test_an_honest_table_with_rows_of_another_kind_accuses_nobody(text):
    assert set(verdicts(text)) <= {OK, ASKS}


def test_columns_about_different_games_hide_no_score_that_no_game_has():
    assert verdicts("Player,Score,Best tile\nAna,6981,2048\nBen,7124,512") == [NO, OK]


def test_equal_scores_are_games_and_vouch_for_a_row_among_them():
    assert verdicts("Player,Score\nA,6980\nB,6980\nC,6981\nD,6980\nE,6980") == [OK, OK, NO, OK, OK]


def test_a_last_row_with_a_board_is_no_footer():
    row = lambda game, number: f"P{number};{game.board};{game.score + 2 * (number == 11)}"  # noqa: E731
    assert verdicts(table("Player;Board;Score", row))[-1] == NO


def test_a_block_of_other_numbers_is_not_vouched_for_by_the_table_above():
    text = table("Player,Score", lambda game, number: f"P{number},{game.score}") + "\n\nA,3\nB,5\nC,7\nD,8"
    assert verdicts(text)[12:] == [ASKS] * 3 + [OK]


@pytest.mark.parametrize("seed", range(10))
def test_scores_that_fit_only_by_chance_accuse_nobody(seed):
    chance = random.Random(seed)
    assert NO not in verdicts("name,score\n" + "".join(f"P{n},{2 * chance.randrange(5000)}\n" for n in range(30)))


@pytest.mark.parametrize("label", ["Count", "Std dev", "Median", "Grand total"])
def test_a_summary_is_named_and_not_judged(label):
    found = results(f"Player,Score\nAna,6980\n{label},813\nMax,7124")
    assert [result.score for result in found] == [6980, 7124] and "row 3" in said(found)


@pytest.mark.parametrize("heading", ["Score (thousands)", "Score (k)", "Average score"])
def test_rounded_and_mean_scores_are_not_judged(heading):
    (result,) = results(f"Player,{heading}\nAna,20\nBen,21")
    assert (result.verdict, "averages or rounded" in result.reasons[0]) == (ASKS, True)


def test_counts_that_include_blocked_swipes_are_left_out():
    found = results(table("board;score;moves", lambda g, n: f"{g.board};{g.score};{g.moves + 1 + n}"))
    assert {result.verdict for result in found} == {"consistent"}
    assert "blocked swipes" in found[0].origin.layout.remarks[0]


def test_a_table_says_how_it_was_read_and_can_be_told():
    text = "Event name,Email,Player,A score,B score,Highest tile\nCup,a@b.org,Ana,25,6980,512"
    (result,) = results(text)
    assert (result.origin.player, result.origin.layout.sentence) == (
        "Ana",
        "Read as: player 'Player', score 'B score', tile 'Highest tile'; no board, size or replay column.",
    )
    (result,) = results(text, score_column="a score", tile_column="none", player_column="A", size_column="3x3")
    assert (result.verdict, result.origin.player, result.top_tile) == (NO, "Cup", None)
    assert "size 3x3" in result.origin.layout.sentence


def test_confirming_one_of_two_replay_columns_keeps_the_other(data):
    options = ReadOptions(score_column="Best score", replay_column="Replay 1")
    assert [result.verdict for result in audit(data / "tables/two-replays/claims.csv", options=options)] == [OK]


def test_a_games_own_score_wins_over_a_list_of_its_earlier_ones():
    assert [result.score for result in results('{"score": 6980, "score_history": [0, 4, 12]}')] == [6980]


def test_each_sheet_can_be_stated_alone():
    book = workbook(May=[["Name", "Punkte"], ["Al", 21]], June=[["Name", "Score"], ["Bo", 21]])
    assert verdicts(book, sheets={"May": ReadOptions(score_column="Punkte")}) == [NO, ASKS]


def test_what_a_workbook_hides_is_known_as_hidden(data):
    found = list(audit(data / "tables" / "hidden.xlsx"))
    assert [(result.origin.player, result.origin.hidden) for result in found] == [
        ("Ana", False),
        ("Ben", False),
        ("Cleo", True),
    ]
    assert "example.org" not in json.dumps([result.as_json() for result in found])


def test_a_typed_score_is_read_as_written_and_its_size_is_not_guessed():
    assert judge_claim(None, "20160¹").score == 20160
    with pytest.raises(InputError, match="not a whole number"):
        judge_claim(None, "2¹¹")
    with pytest.raises(Question, match="--size"):
        judge_claim(None, 5_200_000)
    assert judge_claim(None, 5_200_000, size=4).verdict == NO


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: re.sub(r"\*(.*?)\*", r"\1", text),
        lambda text: text.replace("&", html.escape("&")),
        lambda text: unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode(),
        str.lower,
        lambda text: text[:150] + "...",
    ],
)
def test_old_verse_text_that_a_chat_has_changed_gets_a_question(damage):
    text = next(
        text for seed in range(99) if (text := verse_text(played(seed=seed, moves=300))).count("*") > 1 and "&" in text
    )
    (result,) = results(damage(text))
    assert (result.verdict, "file" in result.reasons[0]) == (ASKS, True)


def test_rows_of_positions_may_have_their_first_cell_lowest(data):
    (result,) = audit(data / "replays" / "lowest-cell-first.rpl")
    assert (result.verdict, result.moves) == (OK, 2275 // 25 - 1)


def test_a_position_is_found_in_a_table_of_one_row_and_in_an_address(data):
    position = position_in(str(data / "logs" / "one-position.json"))
    assert (str(position.board), position.score) == ("4,0,0,2/8,4,0,0/16,4,2,0/64,16,8,4", 448)
    assert position_in("https://2048verse.com/p/12a246033").board == Board.parse("2,4,1024/4,16,64/0,8,8")


@pytest.mark.parametrize(("name", "is_missing"), [("cut.vrs", False), ("none.vrs", True)])
def test_only_a_row_whose_file_is_missing_is_told_so(tmp_path, name, is_missing):
    (tmp_path / "cut.vrs").write_text("4x4-1_O00O0gO0")
    (tmp_path / "claims.csv").write_text(f"Player,Score,Replay\nAna,6980,{name}")
    words = said(audit(tmp_path / "claims.csv"))
    assert ("not compared with a replay" in words, "no one file that is here" in words) == (True, is_missing)
