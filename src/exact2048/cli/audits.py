"""An audit's results as text that can be pasted anywhere."""

from typing import TYPE_CHECKING

from exact2048.cli import verdicts
from exact2048.cli.output import paragraph, say, table
from exact2048.rules import Board
from exact2048.rules.identity import Terms
from exact2048.text import counted, printable

if TYPE_CHECKING:
    from exact2048.forensics import Audit, FairnessTest
    from exact2048.forensics.audits.relations import PlayerPool
    from exact2048.service.audit import Case

MOST_IN_FULL = 10


class AuditText:
    """Prints results as they come, and at the end, once each, what they do not prove."""

    def __init__(self, *, full: bool, files: int) -> None:
        self._full, self._few = full, files <= MOST_IN_FULL
        self._caveats: dict[str, None] = {}
        self._last_in_full: bool | None = None

    def add(self, result: "Audit") -> None:
        from exact2048.forensics.audits.results import EVIDENCE_MEANING

        in_full = self._full or (self._few and result.row is None and (result.game or 0) <= MOST_IN_FULL)
        if self._last_in_full is not None and (in_full or self._last_in_full):
            say()
        (show_audit if in_full else show_briefly)(result)
        self._last_in_full = in_full
        if in_full and result.tests and result.moves:
            self._caveats[EVIDENCE_MEANING] = None
        if result.picture and result.picture.cells and result.verdict == "unreadable":
            self._caveats["To type a score in place of the one read, use: exact2048 score PICTURE SCORE"] = None
        self._caveats |= dict.fromkeys(result.caveats)

    def close(self, case: "Case") -> None:
        for pool in case.pools:
            say()
            show_pool(pool)
            self._caveats[pool.result.caveat] = None
        for text in filter(None, [" ".join(closing_sentences(case)), *self._caveats]):
            say()
            paragraph(text)


def closing_sentences(case: "Case") -> list[str]:
    """A single result needs no count."""
    return case.sentences() if case.summary.verdicts.total() > 1 else list(case.notes)


def show_audit(result: "Audit") -> None:
    about = ", ".join(filter(None, [result.named_file, result.format]))
    subject = f"{result.place} ({about})" if about else result.place
    verdicts.show_verdict(f"{printable(subject)}: {result.outcome}", result.verdict, result.untested)
    if result.picture and (lines := result.picture.lines()):
        say("\n" + "\n".join(f"  {line}" for line in lines))
    if result.bad_move:
        _show_bad_move(result)
    elif result.terms and result.verdict != "illegal":
        _show_sum(result, result.terms)
    if result.milestones:
        _show_milestones(result)
    if result.tests and result.moves:
        say()
        table([["Test", "Evidence", "Flags at", "Built up over"], *map(_test_row, result.tests)], "<>><")
    if result.tiles or result.picture:
        say()
    usual = result.claim.usual if result.claim else ""
    verdicts.show_reasons(filter(None, [*result.reasons, usual, *(result.times.sentences() if result.times else ())]))
    for name, text in result.notes.items():
        paragraph(f"{name}: {text}", f"  {'Also in the row' if result.row else 'Note in the file'}, ", "    ")


def show_briefly(result: "Audit") -> None:
    """One line, and below it whatever sets this result apart."""
    from exact2048.forensics.audits.times import duration

    read = f"read as {result.board}" if result.picture and result.board else ""
    time = duration(result.times.seconds) if result.times and result.verdict != "illegal" else ""
    subject = f"{result.place} ({result.named_file})" if result.named_file else result.place
    line = ", ".join(filter(None, [f"{printable(subject)}: {result.headline}", read, time]))
    verdicts.show_verdict(line, result.verdict, result.untested)
    if result.picture and not result.board and (lines := result.picture.lines()):
        say("\n".join(f"  {line}" for line in lines))
    verdicts.show_reasons(result.highlights)
    notes = "; ".join(f"{name}: {text}" for name, text in result.notes.items() if text)
    if notes and result.highlights:
        paragraph(notes, "    ")


def show_pool(pool: "PlayerPool") -> None:
    line = f"{printable(pool.title)}: {pool.outcome}, {counted(pool.result.games, 'game')}"
    verdicts.show_verdict(line, "unlikely" if pool.looks_lucky else pool.result.verdict, pool.result.untested)
    verdicts.show_reasons(pool.result.reasons)


def _show_bad_move(result: "Audit") -> None:
    for caption, board, marked in result.bad_move:
        say()
        paragraph(caption, "  ")
        say()
        table(_marked_rows(board, marked), ">" * board.size[1], "    ")
    say()
    paragraph(
        f"The file has {counted(result.recorded_moves or 0, 'move')}. Up to the fault, they score {result.score:,}.",
        "  ",
    )


def _marked_rows(board: Board, marked: tuple[tuple[int, int], ...]) -> list[list[str]]:
    return [
        [f"[{tile or '.'}]" if (r, c) in marked else f" {tile or '.'} " for c, tile in enumerate(row)]
        for r, row in enumerate(board.rows)
    ]


def _show_sum(result: "Audit", terms: Terms) -> None:
    if not result.picture:
        say()
        verdicts.show_tiles(result.board, result.tiles)
    say()
    score = result.claim.score if result.claim else result.score
    rows = verdicts.identity_rows(terms, result.fours, score, "implied" if result.claim else "counted")
    if terms != Terms.of(result.tiles):
        for row in rows[:2]:
            row[2] += ", less the start's"
    if result.start_score:
        rows.insert(-1, ["+ start", f"{result.start_score:,}", "the score at the custom start"])
    if not result.claim:
        rows[-1][2] = "that and all merges" if result.start_score else "the sum of all merges"
    table([*rows, *([] if result.moves is None else [["Moves", f"{result.moves:,}", ""]])], "<><")


def _show_milestones(result: "Audit") -> None:
    timed = any(milestone.time for milestone in result.milestones)
    rows = [[f"{made.tile}", f"{made.move:,}", f"{made.score:,}", made.time] for made in result.milestones]
    say()
    table([["First tile of", "Move", "Score", "Time" * timed], *rows], "<>>>")


def _test_row(test: "FairnessTest") -> list[str]:
    if test.log10_evidence >= 9:
        evidence = f"10^{int(test.log10_evidence):,}"
    else:
        evidence = f"{test.evidence:,.{int(test.evidence < 100)}f}"
    stretch = (
        "moves {:,} to {:,}".format(*test.stretch) if test.stretch and (test.flagged or test.evidence >= 10) else ""
    )
    threshold = f"{test.threshold:,.0f}" if test.threshold < 1e9 else f"{test.threshold:.3g}"
    return [test.title, evidence, threshold, stretch + ("  FLAGGED" if test.flagged else "")]
