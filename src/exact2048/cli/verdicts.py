"""What `score`, `compare` and `audit` share: their options, and verdicts as text that can be pasted anywhere."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from exact2048.cli.output import paragraph, say, say_json, table
from exact2048.errors import InputError
from exact2048.files import atomic_write
from exact2048.rules import Board
from exact2048.rules.identity import FOUR_COST, Terms
from exact2048.text import counted, printable

if TYPE_CHECKING:
    from exact2048.forensics import Judgement

Alpha = Annotated[float, typer.Option(help="At most this share of fair games are called unlikely.")]
TileSetSize = Annotated[
    str | None, typer.Option("--size", metavar="RxC", help="The board that a tile set or code is on; 4x4 if not given.")
]
Exponents = Annotated[bool, typer.Option("--exponents", help="Tiles are written as exponents: 11 for 2048.")]
Strict = Annotated[bool, typer.Option("--strict", help="Exit with status 1 if anything could not be tested.")]
Report = Annotated[Path | None, typer.Option(metavar="OUT.html", help="Write one self-contained page with charts.")]

BOARDS_MAY_START_WITH_A_DASH = {"ignore_unknown_options": True}
_COLOURS = {"consistent": "green", "unlikely": "yellow"}


def refuse_options(words: Iterable[str]) -> None:
    """A word that was let through because it might have been a board."""
    for word in words:
        if word.startswith("-") and word.lstrip("-")[:1].isalpha():
            raise InputError(word, "there is no such option", "See --help")


def refuse_given(options: Mapping[str, object], cause: str, remedy: str = "Leave it out") -> None:
    """Refuse the first of these options that was given, since it would have no effect."""
    for name, value in options.items():
        if value is not None and value is not False:
            raise InputError(name, cause, remedy)


def write_page(path: Path, html: str, overwrite: bool) -> None:
    with atomic_write(path, overwrite=overwrite) as stream:
        stream.write(html.encode())


def show_tiles(board: Board | None, tiles: Sequence[int]) -> None:
    if board:
        say("\n".join(f"    {line}" for line in board.grid().split("\n")))
    else:
        paragraph(" ".join(map(str, tiles)), "  Tiles: ")


def show_reasons(reasons: Iterable[str]) -> None:
    for reason in reasons:
        paragraph(reason, "  - ")


def show_verdict(line: str, verdict: str, untested: Sequence[str] = ()) -> None:
    """A pass that leaves something untested does not get the colour of a pass."""
    colour = "yellow" if untested and verdict == "consistent" else _COLOURS.get(verdict, "red")
    say(line, bold=True, colour=colour)


@contextmanager
def showing_unreadable_pictures(json: bool) -> Iterator[None]:
    """Show what could be read of a picture that gets no verdict, before the error says why."""
    from exact2048.pictures.reading import UnreadablePicture

    try:
        yield
    except UnreadablePicture as error:
        from exact2048.service.picture import unreadable_json

        if json:
            say_json(unreadable_json(error) | {"file": error.place})
        else:
            say("".join(f"{line}\n" for line in error.reading.lines()))
            show_verdict(f"{printable(error.place)}: unreadable", "unreadable")
        raise


def show_claim(heading: str, claim: "Judgement", *, with_tiles: bool = True) -> None:
    from exact2048.forensics.verdict import labelled

    show_verdict(f"{printable(heading)}: {labelled(claim.verdict, claim.untested)}\n", claim.verdict, claim.untested)
    if claim.tiles:
        if with_tiles:
            show_tiles(claim.board, claim.tiles)
            say()
        rows = identity_rows(claim.terms, claim.fours, claim.score, "implied")
        if claim.start:
            for row in rows[:2]:
                row[2] += ", less the start's"
        if claim.moves is not None:
            rows.append(["Moves", f"{claim.moves:,}", "W/2 - b" if claim.start else "W/2 - b - 2"])
        table(rows, "<><")
        say()
    show_reasons(filter(None, [*claim.reasons]))


def identity_rows(terms: Terms, fours: int | None, score: int | None, known: str) -> list[list[str]]:
    rows = [
        ["T", f"{terms.total:,}", "the sum of tile x log2(tile)"],
        ["- W", f"{terms.mass:,}", "the sum of the tiles"],
    ]
    if fours is None:
        rows.append(["= T - W", f"{terms.score(0):,}", "the score if no 4 spawned"])
        return rows if score is None else [*rows, ["Claimed", f"{score:,}", ""]]
    four_row = [f"- {FOUR_COST}b", f"{FOUR_COST * fours:,}", f"b = {counted(fours, 'spawned 4')}, {known}"]
    return [*rows, four_row, ["= Score", f"{score:,}", ""]]
