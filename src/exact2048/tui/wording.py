"""What the terminal says about a game."""

from typing import TYPE_CHECKING

from rich.console import Group
from rich.table import Table
from rich.text import Text

from exact2048.library import View
from exact2048.rules import Direction
from exact2048.rules.identity import FOUR_COST
from exact2048.text import counted

if TYPE_CHECKING:
    from exact2048.players import Hint

PANEL_WIDTH = 26
ARROWS = dict(zip(Direction, "↑→↓←", strict=True))

_HELP_KEYS = (
    ("Arrows", "Swipe, as do WASD and HJKL."),
    ("u or z", "Undo. The same tile will spawn again."),
    ("i", "Hint. Press it twice for the details."),
    ("p", "Start or stop autoplay"),
    ("c, Enter", "Keep playing after a win"),
    ("n or r", "New game, of any size or seed"),
    ("g", "Saved games"),
    ("q", "Quit. Every move is already saved."),
)
_HELP_TEXTS = (
    "The newest tile is underlined. The score that you have before the first undo, hint or autoplay counts for best "
    "score; what comes after does not.",
    "In every game, score = T − W − 4b. W is the sum of the tiles, T the sum of each tile times its log₂, and b the "
    "number of 4s spawned: each skips the merge of two 2s, worth 4 points. Luck compares b with its average for these "
    "tiles, and says nothing about where the tiles fell.",
)

_KEYS = (
    ("←↑↓→", "move"),
    ("u", "undo"),
    ("i", "hint"),
    ("p", "autoplay"),
    ("n", "new"),
    ("g", "games"),
    ("?", "help"),
    ("q", "quit"),
)


def help_page() -> Group:
    """Laid out by columns and paragraphs, so that it wraps well in a window of any width."""
    table = Table.grid(padding=(0, 2))
    table.add_column(style="bold", no_wrap=True)
    for row in _HELP_KEYS:
        table.add_row(*row)
    return Group(table, *(Text(f"\n{text}") for text in _HELP_TEXTS))


def hint_page(found: "Hint") -> Group:
    headings, *rows = found.table
    table = Table(*headings, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*map(Text, row))
    return Group(Text(f"{found.headline}\n", "bold"), table, Text(f"\n{' '.join(found.sentences)}"))


def keys(width: int) -> Text:
    """As many keys as fit. Help and quit are the last to go."""
    for first in range(len(_KEYS)):
        line = Text("  ").join(Text.assemble((key, "bold"), (f" {word}", "dim")) for key, word in _KEYS[first:])
        if line.cell_len <= width:
            break
    return line


def title(view: View, *, with_score: bool) -> Text:
    if with_score:
        return Text.assemble((f"Score {view.score:,}", "bold"), (f"  best {view.best:,}", "dim"))
    return Text.assemble(("exact2048", "bold"), (f"  game {view.id} · {view.size} · seed {view.seed}", "dim"))


def panel(view: View, found: "Hint | None" = None) -> Text:
    numbers = view.panel
    luck = round(numbers.luck)
    lines = [
        _line("Score", f"{view.score:,}", "bold", f"+{view.turn.gain:,}" if view.turn and view.turn.gain else ""),
        _line(f"Best on {view.size}", f"{view.best:,}"),
        _line("Moves", f"{view.state.moves:,}"),
        Text(),
    ]
    if found:
        headings, *rows = found.table
        moves = (_line(f"{ARROWS[Direction[row[0].upper()]]} {row[0]}", row[1]) for row in rows)
        return Text("\n").join([*lines, Text(headings[1].capitalize(), "bold"), *moves])
    since = "Since the import" if view.imported else "Since the practice began"
    lines += [
        Text(since if numbers.from_position else "score = T − W − 4b", "bold"),
        *([_line("  score then", f"{numbers.start_score:,}")] if numbers.from_position else []),
        _line(f"{'+' if numbers.from_position else ' '} T   Σ v·log₂v", f"{numbers.total:,}"),
        _line("− W   Σ v", f"{numbers.mass:,}"),
        _line(f"− 4b  4 × {numbers.fours:,}", f"{FOUR_COST * numbers.fours:,}"),
        _line("=", f"{numbers.identity_score:,}", "bold"),
        Text(),
        _line("4s spawned", f"{numbers.fours:,}"),
        _line("4s expected", f"{numbers.expected_fours:,.1f}"),
        _line("Luck has cost" if luck < 0 else "Luck has given", counted(abs(luck), "point")),
    ]
    if view.unranked:
        heading = f"Best counts {view.earned:,}, before" if view.earned else "Not for best score:"
        lines += [Text(), Text(f"{heading}\n{', '.join(view.unranked)}", "italic dim")]
    return Text("\n").join(lines)


def _line(name: str, value: str, style: str = "", note: str = "") -> Text:
    line = Text.assemble((name, style or "dim"), (f" {note}", "dim"))
    line.truncate(max(0, PANEL_WIDTH - len(value) - 1), pad=True)
    return line.append(f" {value}", style)


def greeting(view: View) -> str:
    if view.finding and view.finding.verdict != "consistent":
        return f"The verdict on this imported game is {view.finding.verdict}."
    if view.practice:
        return "Practice: each move is judged as you make it."
    if view.state.moves:
        return f"Resumed after {counted(view.state.moves, 'move')}."
    return "Slide equal tiles together to make 2048."


def outcome(view: View) -> str:
    """The banner of a game that waits or has ended; otherwise empty."""
    if view.over:
        news = "You win, and the game is over" if view.state.won else "Game over"
        return f"{news}: {counted(view.score, 'point')}. Press n for a new game."
    return "You win! Press c to keep playing, or n for a new game." if view.paused else ""


def blocked(view: View, direction: Direction) -> str:
    legal = "  ".join(f"{ARROWS[way]} {way.word}" for way in view.legal)
    return f"Nothing moves {direction.word}. You can go  {legal}"


def undone(before: View, after: View) -> str:
    if not before.can_undo:
        return "There is no move to undo."
    return (
        "Move undone."
        if before.unranked
        else f"Move undone. Only your {after.earned:,} points so far count for best score."
    )


def hint(found: "Hint") -> str:
    arrow = "" if found.recommended is None else ARROWS[found.recommended]
    return f"{found.headline.replace('Best move:', f'Hint: {arrow}')} Press i for more."


def listed(games: list[View], width: int) -> list[str]:
    """A heading and a line for each game, with as many columns as fit."""
    rows = [("Game", "Size", "Score", "Moves", "State", "Played")]
    rows += [(str(v.id), v.size, f"{v.score:,}", f"{v.state.moves:,}", v.status, v.when) for v in games]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    while sum(widths) + 2 * (len(widths) - 1) > width and len(widths) > 1:
        widths.pop()
    layout = list(zip("><>><<", widths, strict=False))
    return ["  ".join(f"{cell:{side}{room}}" for cell, (side, room) in zip(row, layout, strict=False)) for row in rows]
