"""`exact2048 score`."""

from typing import Annotated

import typer

from exact2048.cli.options import (
    BOARDS_MAY_START_WITH_A_DASH,
    Alpha,
    Exponents,
    Json,
    Overwrite,
    Plot,
    Report,
    Strict,
    TileSetSize,
    check_outputs,
    check_plot,
    refuse_given,
    refuse_options,
)
from exact2048.cli.output import save, say_json, show, showing_refusals
from exact2048.errors import InputError
from exact2048.rules.notation import parse_size

SETTINGS = BOARDS_MAY_START_WITH_A_DASH
_HELP = (
    'The board is rows between slashes, as in "2,4/0,8", a board code, just the tiles, as in "2048 16 4 2", or a '
    "screenshot. A score may also stand alone. A folder of screenshots gives a line for each."
)


def score(
    words: Annotated[
        list[str] | None, typer.Argument(metavar="[BOARD] [SCORE]", help=_HELP, show_default=False)
    ] = None,
    points: Annotated[
        str | None, typer.Option("--score", metavar="N", help="The score, where it could be taken for a tile.")
    ] = None,
    top_tile: Annotated[
        str | None, typer.Option(metavar="TILE", help="The largest tile, where the board is not known.")
    ] = None,
    moves: Annotated[str | None, typer.Option(metavar="N", help="A claimed count of moves, to check too.")] = None,
    size: TileSetSize = None,
    exponents: Exponents = False,
    explain: Annotated[bool, typer.Option("--full", "--explain", help="Work out the score step by step.")] = False,
    alpha: Alpha = 0.001,
    strict: Strict = False,
    report: Report = None,
    plot: Plot = None,
    overwrite: Overwrite = False,
    json: Json = False,
) -> None:
    """Explain a score from its board, and say whether a fair game gives it.

    The exit status is 0 if it is consistent, 1 if it is unlikely or impossible, and 2 if the input cannot be read.
    """
    from exact2048.forensics.scores.claims import judge_reading
    from exact2048.records.claims import read_words
    from exact2048.records.refusals import within
    from exact2048.records.source import Source
    from exact2048.records.typed import names_a_file, names_a_picture

    words = words or []
    refuse_options(words)
    check_outputs([report, plot], words, overwrite)
    check_plot(plot, overwrite)
    if words and names_a_file(words[0]):
        refuse_given({"--top-tile": top_tile, "--exponents": exponents}, "a file shows its own board")
        if all(map(names_a_file, words)) and (len(words) > 1 or not names_a_picture(words[0])):
            refuse_given({"--score": points, "--moves": moves, "--size": size, "--plot": plot}, "it is for one picture")
            from exact2048.cli.commands.audit import audit

            audit(words, alpha=alpha, strict=strict, full=explain, report=report, overwrite=overwrite, json=json)
            return
        from exact2048.forensics.scores.pictures import judge_picture

        if points and words[1:]:
            raise InputError("--score", "a score also follows the picture", "Give it once")
        with within(name := words[0]):
            data = Source.at(name).data()
        with showing_refusals(json):
            claim = judge_picture(data, name, score=" ".join(words[1:]) or points, size=size, moves=moves, alpha=alpha)
    else:
        sides = None if size is None else parse_size(size)
        reading = read_words(words, score=points, size=sides, top_tile=top_tile, moves=moves, exponents=exponents)
        claim = judge_reading(reading, alpha)
    save(claim, report=report, plot=plot, overwrite=overwrite)
    if json:
        say_json(claim.as_json(explain=explain))
    else:
        show(claim, full=explain)
    raise typer.Exit(claim.exit_status(strict=strict))
