"""`exact2048 score`."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from exact2048.cli import verdicts
from exact2048.cli.options import Json, Overwrite, Plot, check_plot
from exact2048.cli.output import save, say, say_json, show
from exact2048.cli.verdicts import Alpha, Exponents, Strict, TileSetSize
from exact2048.errors import InputError

if TYPE_CHECKING:
    from exact2048.service.score import ScoreAnswer

_HELP = (
    'The board is rows between slashes, as in "2,4/0,8", a board code, just the tiles, as in "2048 16 4 2", or a '
    "screenshot. A score may also stand alone. A folder of screenshots gives a line for each."
)
_PICTURE_NAME = re.compile(r"\.(png|jpe?g|webp)$", re.IGNORECASE)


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
    plot: Plot = None,
    overwrite: Overwrite = False,
    json: Json = False,
) -> None:
    """Explain a score from its board, and say whether a fair game gives it.

    The exit status is 0 if it is consistent, 1 if it is unlikely or impossible, and 2 if the input cannot be read.
    """
    from exact2048.service.score import judge_typed

    words = words or []
    verdicts.refuse_options(words)
    if words and _is_path(words[0]):
        verdicts.refuse_given(
            {"--top-tile": top_tile, "--size": size, "--exponents": exponents}, "a file shows its own board"
        )
        if all(map(_is_path, words)) and (len(words) > 1 or not _is_picture(Path(words[0]))):
            verdicts.refuse_given(
                {"--score": points, "--moves": moves, "--explain": explain, "--plot": plot}, "it is for one picture"
            )
            from exact2048.cli.commands.audit import audit

            audit(words, alpha=alpha, strict=strict, json=json)
            return
        answer = _judge_picture(words[0], " ".join(words[1:]) or None, points, moves, alpha, json)
    else:
        answer = judge_typed(words, points, top_tile=top_tile, moves=moves, size=size, exponents=exponents, alpha=alpha)
    check_plot(plot, overwrite)
    save(answer.claim, plot=plot, overwrite=overwrite)
    if json:
        say_json(answer.as_json(explain=explain))
    else:
        if answer.picture:
            say("\n".join(answer.picture.lines()) + "\n")
        show(answer.claim, full=explain)
    raise typer.Exit(answer.exit_status(strict=strict))


def _is_path(word: str) -> bool:
    """A word that could be tiles or a score is taken so, even beside a folder named 2048."""
    if re.fullmatch(r"[\d\s,.;/_-]+", word) and re.search(r"\d", word) and not word.endswith("/"):
        return False
    try:
        return bool(word) and (bool(_PICTURE_NAME.search(word)) or Path(word).exists())
    except OSError:  # a long board is no name of a file
        return False


def _is_picture(path: Path) -> bool:
    from exact2048.records.detection import is_picture

    if not path.is_file():  # a pipe can be read only once
        return False
    try:
        with path.open("rb") as stream:
            return is_picture(stream.read(64))
    except OSError:
        return False


def _judge_picture(
    name: str, typed: str | None, points: str | None, moves: str | None, alpha: float, json: bool
) -> "ScoreAnswer":
    from exact2048.records.refusals import within
    from exact2048.records.source import Source
    from exact2048.service.score import judge_picture

    if typed and points:
        raise InputError("--score", "a score also follows the picture", "Give it once")
    with within(name):
        data = Source.of_path(Path(name)).data()
    with verdicts.showing_unreadable_pictures(json):
        return judge_picture(data, name, score=typed or points, moves=moves, alpha=alpha)


def register(app: typer.Typer) -> None:
    app.command(context_settings=verdicts.BOARDS_MAY_START_WITH_A_DASH)(score)
