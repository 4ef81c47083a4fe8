"""`exact2048 compare`."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from exact2048.cli import verdicts
from exact2048.cli.options import Json, Overwrite, Plot, check_outputs, check_plot
from exact2048.cli.output import paragraph, say, say_json, table
from exact2048.cli.verdicts import Alpha, Exponents, Report, TileSetSize
from exact2048.errors import InputError
from exact2048.text import printable

if TYPE_CHECKING:
    from exact2048.forensics import Comparison
    from exact2048.service.score import GapAnswer


def compare(
    a: Annotated[str, typer.Argument(metavar="A", help="A replay, a save or a screenshot; with --board, a score.")],
    b: Annotated[str, typer.Argument(metavar="B", help="The other one.")],
    board: Annotated[
        list[str] | None,
        typer.Option(metavar="BOARD", help="The board or tiles of both scores. Give it twice if they differ."),
    ] = None,
    size: TileSetSize = None,
    exponents: Exponents = False,
    score_a: Annotated[str | None, typer.Option(metavar="N", help="In place of the score read in picture A.")] = None,
    score_b: Annotated[str | None, typer.Option(metavar="N", help="In place of the score read in picture B.")] = None,
    encoding: Annotated[str | None, typer.Option(metavar="NAME", help="The files' encoding, as in cp1251.")] = None,
    alpha: Alpha = 0.001,
    strict: Annotated[
        bool, typer.Option("--strict", help="Exit with status 1 unless both games are consistent and fully tested.")
    ] = False,
    report: Report = None,
    plot: Plot = None,
    overwrite: Overwrite = False,
    json: Json = False,
) -> None:
    """Explain the gap between two scores: how much comes from the tiles, and how much from spawned 4s.

    The exit status is 1 if no game gives one of the scores, 2 if the input cannot be read, and otherwise 0.
    """
    from exact2048 import records
    from exact2048.service.score import compare_read, compare_typed

    check_outputs([report, plot], [a, b], overwrite)
    check_plot(plot, overwrite)
    if board:
        _check_typed(board, score_a or score_b)
        answer = compare_typed((board[0], board[-1]), (a, b), size=size, exponents=exponents, alpha=alpha)
    else:
        _check_files(a, b, size)
        options = records.ReadOptions(encoding=encoding, exponents=exponents)
        with verdicts.showing_unreadable_pictures(json):
            first, second = ((name, records.read(name, options)) for name in (a, b))
            answer = compare_read(first, second, scores=(score_a, score_b), alpha=alpha)
    if report:
        from exact2048.reports.pages import comparison_page

        verdicts.write_page(report, comparison_page(answer.comparison), overwrite)
    if plot:
        from exact2048.reports.luck import plot_comparison

        plot_comparison(answer.comparison, plot, overwrite=overwrite)
    if json:
        say_json(answer.as_json())
    else:
        _show(answer, named=not board)
    raise typer.Exit(answer.exit_status(strict=strict))


def _check_typed(boards: list[str], score: str | None) -> None:
    if len(boards) > 2:
        raise InputError("--board", f"it is given {len(boards)} times", "Give one board for both scores, or one each")
    if score:
        raise InputError("--score-a and --score-b", "they are for pictures", "With --board, A and B are the scores")


def _check_files(a: str, b: str, size: str | None) -> None:
    if size:
        raise InputError("--size", "a file has its own size", "Leave it out, or give --board")
    if all(re.fullmatch(r"\d[\d,. ]*", name) and not Path(name).exists() for name in (a, b)):
        remedy = 'Give the tiles too, as in: compare --board "2048 16 4 2" 20160 20140'
        raise InputError("--board", "it is missing, and two scores alone do not explain a gap", remedy)


def _show(answer: "GapAnswer", named: bool) -> None:
    from exact2048.forensics.verdict import labelled

    found = answer.comparison
    for (label, side), picture in zip(found.sides, answer.pictures, strict=True):
        if named:
            say(f"{label}: {printable(side.name)}")
        if picture:
            say("".join(f"  {line}\n" for line in picture.lines()))
    if named and not answer.pictures[1]:
        say()
    _show_moment(found)
    if found.final:
        say("\nAt their ends:\n", bold=True)
        _show_moment(found.final)
    shared = [reason for reason in found.a.reasons[1:] if reason in found.b.reasons[1:]]
    for label, side in found.sides:
        say()
        verdicts.show_verdict(f"{label} is {labelled(side.verdict, side.untested)}", side.verdict, side.untested)
        verdicts.show_reasons(reason for reason in side.reasons if reason not in shared)
    if shared:
        say("\nOf both:")
        verdicts.show_reasons(shared)
    for caveat in answer.caveats:
        say()
        paragraph(caveat)


def _show_moment(found: "Comparison") -> None:
    a, b = found.a, found.b
    for label, side in [("both", a)] if found.same_tiles else [("A", a), ("B", b)]:
        paragraph(" ".join(map(str, side.tiles)), f"  Tiles of {label}: ")
    say()
    rows = [["", "A", "B", "A - B"]]
    for name, one, other in [
        ("Score", a.score, b.score),
        ("Spawned 4s", a.fours, b.fours),
        ("Moves", a.moves, b.moves),
    ]:
        if one is not None and other is not None:
            rows.append([name, f"{one:,}", f"{other:,}", f"{one - other:+,}"])
    table(rows, "<>>>")
    if found.gap_reasons:
        say()
        verdicts.show_reasons(found.gap_reasons)


def register(app: typer.Typer) -> None:
    app.command()(compare)
