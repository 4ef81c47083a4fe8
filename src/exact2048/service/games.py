"""How does a game from elsewhere, or a position to practise, get into the library?

Moves, undo and the list of games need nothing between a front end and the `Library`.
"""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from exact2048.errors import InputError
from exact2048.library import Library, View
from exact2048.library.imports import Imported, imported, playable_state
from exact2048.records import Document, Position
from exact2048.rules import Board, State, notation
from exact2048.rules.limits import Size
from exact2048.text import counted

if TYPE_CHECKING:
    from exact2048 import pictures


@dataclass(frozen=True, slots=True)
class Import:
    """A file that has been read and judged, and is ready to be stored."""

    game: Imported
    remarks: tuple[str, ...]
    picture: "pictures.PictureReading | None"

    def store(self, library: Library, seed: int | None = None) -> "Added":
        return Added(library.add(self.game, seed), self.remarks, self.picture)


@dataclass(frozen=True, slots=True)
class Added:
    view: View
    remarks: tuple[str, ...]
    """How the file was read."""
    picture: "pictures.PictureReading | None"

    @property
    def headline(self) -> str:
        view = self.view
        return f"Imported as game {view.id}, with {view.progress if view.state.moves else counted(view.score, 'point')}"

    def as_json(self) -> dict[str, Any]:
        picture = self.picture and self.picture.as_json()
        return self.view.as_json() | {"headline": self.headline, "remarks": list(self.remarks), "picture": picture}


def read_import(document: Document, name: str, score: str | None = None) -> Import:
    """`score` is typed by the user, in place of any that a board's file or picture has."""
    content, remarks = document.content, document.remarks
    if not isinstance(content, Position):
        if score:
            raise InputError("score", "only a board can be given one", "Leave it out: a replay adds up its own")
        return Import(imported(document, name), remarks, None)
    if score:
        points = notation.parse_number(score)
        picture = content.picture and content.picture.corrected(score=points)
        content = replace(content, score=points, computed_score=False, picture=picture)
    if content.picture:
        from exact2048.forensics.scores.pictures import check_picture
        from exact2048.pictures.reading import PICTURE_CAVEAT

        check_picture(content, name)
        remarks += (PICTURE_CAVEAT,)
    remarks += notation.code_remarks(content.text)
    return Import(imported(replace(document, content=content), name), remarks, content.picture)


def read_board(text: str, size: Size | None = None) -> Board:
    """A typed board. Cells in one row need a `size`, unless there are 16."""
    rows = notation.parse_rows(text, size)
    return Board.parse(text, size or (4 if (len(rows), len(rows[0])) == (1, 16) else None))


def practice_start(board: str, score: str | None = None, size: Size | None = None) -> State:
    """The state for `Library.practise`. Any board will do, since practice claims nothing."""
    points = notation.parse_number(score) if score and score.strip() else 0
    return playable_state(Position(read_board(board, size), points), "board")
