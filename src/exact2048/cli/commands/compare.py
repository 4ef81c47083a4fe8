"""`exact2048 compare`."""

import re
from pathlib import Path
from typing import Annotated

import typer

from exact2048 import forensics
from exact2048.cli.options import (
    Alpha,
    Exponents,
    Full,
    Json,
    Overwrite,
    Plot,
    Report,
    TileSetSize,
    check_outputs,
    check_plot,
    refuse_given,
)
from exact2048.cli.output import save, show, showing_refusals
from exact2048.errors import InputError
from exact2048.rules.notation import parse_size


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
    full: Full = False,
    report: Report = None,
    plot: Plot = None,
    overwrite: Overwrite = False,
    json: Json = False,
) -> None:
    """Explain the gap between two scores: how much comes from the tiles, and how much from spawned 4s.

    The exit status is 1 if no game gives one of the scores, 2 if the input cannot be read, and otherwise 0.
    """
    check_outputs([report, plot], [a, b], overwrite)
    check_plot(plot, overwrite)
    if board:
        if len(board) > 2:
            raise InputError("--board", f"it is given {len(board)} times", "Give one for both scores, or one each")
        pictures = {"--score-a": score_a, "--score-b": score_b}
        refuse_given(pictures, "it is for pictures", "With --board, A and B are the scores")
        sides = None if size is None else parse_size(size)
        found = forensics.compare_scores(
            board[0], a, b, board_b=board[-1], size=sides, exponents=exponents, alpha=alpha
        )
    else:
        from exact2048.records import ReadOptions

        refuse_given({"--size": size}, "a file has its own size", "Leave it out, or give --board")
        if all(re.fullmatch(r"\d[\d,. ]*", name) and not Path(name).exists() for name in (a, b)):
            remedy = 'Give the tiles too, as in: compare --board "2048 16 4 2" 20160 20140'
            raise InputError("--board", "it is missing, and two scores alone do not explain a gap", remedy)
        options = ReadOptions(encoding=encoding, exponents=exponents)
        with showing_refusals(json):
            found = forensics.compare_files(a, b, scores=(score_a, score_b), options=options, alpha=alpha)
    save(found, report=report, plot=plot, overwrite=overwrite)
    show(found, full=full, json=json)
    raise typer.Exit(found.exit_status(strict=strict))
