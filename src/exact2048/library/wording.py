"""What both the page and the terminal say about the game on the board."""

from exact2048.library.view import View
from exact2048.rules.board import Cell
from exact2048.rules.game import WINNING_TILE
from exact2048.text import counted


def greeting(view: View) -> str:
    if view.finding and view.finding.verdict != "consistent":
        return f"The verdict on this imported game is {view.finding.verdict}."
    if view.graded:
        return view.graded.news
    if not view.legal:
        return ""  # the banner says it all
    if view.state.moves:
        return f"Resumed after {counted(view.state.moves, 'move')}."
    return f"Swipe or use the arrow keys. Merge equal tiles to make {WINNING_TILE}."


def outcome(view: View) -> tuple[str, str] | None:
    """The title and the text of the banner on a game that has ended, or that waits after the win."""
    won = f"You made {WINNING_TILE}"
    if view.over:
        return "Game over", f"{won}: {view.progress}." if view.state.won else f"{view.progress}."
    return (f"{won}!", f"{view.progress}.") if view.paused else None


def blocked(view: View) -> str:
    """The answer to a swipe that changed nothing."""
    assert view.turn is not None
    return f"Nothing moves {view.turn.slide.direction.word}. {_choices(view)}" if view.legal else _choices(view)


def board_aloud(view: View) -> str:
    """For a screen reader, as `turn_aloud` is."""
    rows = [", ".join(str(tile or "empty") for tile in row) for row in view.board.rows]
    return " ".join([*(f"Row {n}: {row}." for n, row in enumerate(rows, 1)), f"Score {view.score:,}.", _choices(view)])


def turn_aloud(view: View) -> str:
    assert view.turn is not None and view.turn.spawn
    slide, spawn = view.turn.slide, view.turn.spawn
    merges = {travel.target: 2 * travel.tile for travel in slide.travels if travel.merged}
    said = [f"{slide.direction.word.capitalize()}.", *(f"Made {tile} at {_place(at)}." for at, tile in merges.items())]
    said.append(f"New {spawn.tile} at {_place(spawn.cell)}.")
    if slide.gain:
        said.append(f"Score {view.score:,}.")
    return " ".join(said if view.legal else [*said, _choices(view)])


def _choices(view: View) -> str:
    if view.over:
        return "You won, and the game is over." if view.state.won else "The game is over."
    if view.paused:
        return "You won. Press C to keep playing."
    *others, last = (direction.word for direction in view.legal)
    return f"You can move {', '.join(others)} or {last}." if others else f"You can move {last}."


def _place(cell: Cell) -> str:
    return f"row {cell[0] + 1}, column {cell[1] + 1}"
