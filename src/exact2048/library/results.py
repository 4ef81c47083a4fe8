"""What the library answers about its games."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from exact2048.library.imports import Imported
from exact2048.library.view import RESTORABLE_DAYS, View
from exact2048.show import Block, Heading, Note, Shown, Table, Text, Tiles, Tip
from exact2048.text import counted


@dataclass(frozen=True, slots=True)
class Listing(Shown):
    """The saved games, or those that were deleted and can be restored."""

    path: Path
    games: Sequence[View]
    best: dict[str, int]
    deleted: bool = False

    def blocks(self) -> Iterator[Block]:
        yield Heading(counted(len(self.games), "deleted game" if self.deleted else "saved game"))
        yield games_table(self.games)
        if self.deleted:
            yield Tip(f"`exact2048 games restore ID` brings one back, for {RESTORABLE_DAYS} days after it was deleted.")
            return
        if self.best:
            yield Text("Best: " + ", ".join(f"{score:,} on {size}" for size, score in self.best.items()))
        if not self.games:
            yield Tip("Start one with `exact2048 play` or `exact2048 serve`.")

    def as_json(self) -> dict[str, Any]:
        return {"library": str(self.path), "games": [view.summary() for view in self.games], "best": self.best}


def games_table(games: Sequence[View]) -> Table:
    def row(view: View) -> list[str]:
        numbers = f"{view.score:,}", str(view.board.tiles[0]), f"{view.state.moves:,}"
        since = f" after {view.earned:,} points" if view.unranked and view.earned else ""
        return [str(view.id), view.size, *numbers, view.status, view.when, ", ".join(view.unranked) + since]

    headings = "Game", "Size", "Score", "Top tile", "Moves", "State", "Played", "Not for best score"
    return Table(headings, [row(view) for view in games], "><>>>")


@dataclass(frozen=True, slots=True)
class Added(Shown):
    """A game that was imported, and how its file was read."""

    view: View
    origin: Imported

    @property
    def headline(self) -> str:
        view = self.view
        points = view.progress if view.state.moves else counted(view.score, "point")
        return f"Imported as game {view.id}, with {points}."

    @property
    def sentences(self) -> list[str]:
        check = "Check the board and the score against the picture." if self.origin.picture else ""
        return list(filter(None, [check, *self.origin.remarks, self.view.import_note]))

    def blocks(self) -> Iterator[Block]:
        yield Heading(self.headline)
        yield from self.origin.picture.blocks() if self.origin.picture else [Tiles(self.view.board.rows)]
        yield from map(Text, self.sentences)
        yield Note(self.view.best_note)
        if not self.view.over:
            yield Tip("Play on with `exact2048 play` or `exact2048 serve`.")

    def as_json(self) -> dict[str, Any]:
        picture = self.origin.picture and self.origin.picture.as_json()
        return self.view.as_json() | {"remarks": list(self.origin.remarks), "picture": picture}


@dataclass(frozen=True, slots=True)
class Changed(Shown):
    """Games that were deleted or restored."""

    games: Sequence[int]
    change: Literal["deleted", "restored"]
    for_good: bool = False

    @property
    def headline(self) -> str:
        games = f"game{'s' if self.games[1:] else ''} {', '.join(map(str, self.games))}"
        return f"{self.change.capitalize()} {games}{' for good' if self.for_good else ''}."

    def blocks(self) -> Iterator[Block]:
        yield Heading(self.headline)
        if self.change == "deleted" and not self.for_good:
            command = f"exact2048 games restore {' '.join(map(str, self.games))}"
            yield Tip(f"For {RESTORABLE_DAYS} days, `{command}` takes that back.")

    def as_json(self) -> dict[str, Any]:
        return {self.change: list(self.games)}
