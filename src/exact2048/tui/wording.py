"""The terminal game's own words, which are about its keys, and how it lays out the library's."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from rich.console import Group
from rich.table import Table as Grid
from rich.text import Text

from exact2048.library import View, wording
from exact2048.library.panel import LUCK_NOTE
from exact2048.library.results import games_table
from exact2048.show import Block, Figures, Note, Section, Table, terminal
from exact2048.show.blocks import flattened, plain

if TYPE_CHECKING:
    from exact2048.players import Hint

PANEL_WIDTH = 26

KEYS = (
    ("uz", "undo", "undo", "Undo. The same tile will spawn again."),
    ("i", "hint", "hint", "Hint. Press it twice for the details."),
    ("p", "autoplay", "autoplay", "Start or stop autoplay"),
    ("m", "mistakes", "", "Practise the mistakes of this game, or go to the next one"),
    ("c", "keep_playing", "", "Keep playing after a win, as Enter does"),
    ("nr", "new_game", "new", "New game, of any size or seed"),
    ("g", "games", "games", "Saved games: resume, delete, restore, or practise all their mistakes"),
    ("?", "help", "help", "This page"),
    ("q", "app.quit", "quit", "Quit. Every move is already saved."),
)
"""The keys, their action, their word in the line under the board if they are there, and their help."""

_HELP_TEXTS = (
    "The newest tile is underlined. The score that you have before the first undo, hint or autoplay counts for best "
    "score; what comes after does not.",
    "In every game, score = T − W − 4b. W is the sum of the tiles, T the sum of each tile times its log₂, and b the "
    "number of 4s spawned. Luck compares b with its average for these tiles.",
    LUCK_NOTE,
)


def help_page() -> Group:
    """Laid out by columns and paragraphs, so that it wraps well in a window of any width."""
    table = Grid.grid(padding=(0, 2))
    table.add_column(style="bold", no_wrap=True)
    table.add_row("Arrows", "Swipe, as do WASD and HJKL.")
    for keys, _, _, text in KEYS:
        table.add_row(" or ".join(keys), text)
    return Group(table, *(Text(f"\n{text}") for text in _HELP_TEXTS))


def details(hint: "Hint", width: int) -> Text:
    return Text.from_ansi(terminal.as_text(hint.blocks(), width=width, full=True, colour=True))


def keys(width: int) -> Text:
    """As many keys as fit. Help and quit are the last to go."""
    named = [("←↑↓→", "move"), *((keys[0], word) for keys, _, word, _ in KEYS if word)]
    for first in range(len(named)):
        line = Text("  ").join(Text.assemble((key, "bold"), (f" {word}", "dim")) for key, word in named[first:])
        if line.cell_len <= width:
            break
    return line


def title(view: View, *, with_score: bool) -> Text:
    if with_score:
        return Text.assemble((f"Score {view.score:,}", "bold"), (f"  best {view.best:,}", "dim"))
    return Text.assemble(("exact2048", "bold"), (f"  game {view.id} · {view.size} · seed {view.seed}", "dim"))


def panel(view: View, hint: "Hint | None" = None) -> Text:
    gain = f" +{view.turn.gain:,}" if view.turn and view.turn.gain else ""
    score = {f"Score{gain}": view.score, f"Best on {view.size}": view.best, "Moves": view.state.moves}
    blocks: list[Block] = [Figures({name: f"{value:,}" for name, value in score.items()})]
    if hint:
        rows = [[move.word, figure] for move, figure in hint.figures.items()]
        blocks.append(Section(hint.figures_title, [Table([], rows, "<>")]))
    else:
        blocks += view.graded.blocks(brief=True) if view.graded else view.panel.blocks()
    if view.unranked and not view.practice:
        counted = f"Best counts {view.earned:,}, before" if view.earned else "Not for best score:"
        blocks.append(Note(f"{counted} {', '.join(view.unranked)}"))
    return Text("\n").join(line for block in flattened(blocks) for line in _panel_lines(block))


def _panel_lines(block: Block) -> Iterator[Text]:
    """Only a row's name and value fit. All values share one right edge, so that none moves as the numbers grow."""
    match block:
        case Section():
            yield Text(f"\n{plain(block.title)}" if block.title else "", "bold")
        case Note() if block.text != LUCK_NOTE:  # the help has room for that
            yield Text(f"\n{plain(block.text)}", "italic dim")
        case Figures() | Table():
            for name, *_, value in block.known if isinstance(block, Figures) else block.rows:
                line = Text(plain(name), "dim")
                line.truncate(max(0, PANEL_WIDTH - len(plain(value)) - 1), pad=True)
                yield Text.assemble(line, f" {plain(value)}")


def banner(view: View) -> str:
    """That of a game that waits or has ended; otherwise empty."""
    outcome = wording.outcome(view)
    if outcome is None:
        return ""
    if view.over:
        return f"{outcome[0]}. {outcome[1]} Press m for your mistakes, or n for a new game."
    return f"{outcome[0]} Press c to keep playing, or n for a new game."


def practice_news(view: View) -> str:
    assert view.graded
    then = "Press m for the next mistake." if view.graded.question and view.revision else ""
    return f"{view.graded.news} {then or banner(view)}".strip()


def undone(before: View, after: View) -> str:
    if not before.can_undo:
        return "There is no move to undo."
    return "Move undone." if before.unranked else f"Move undone. {after.best_note}"


def listed(games: list[View], width: int) -> list[str]:
    """A heading and a line for each game, with as many columns as fit."""
    table = games_table(games)
    for columns in range(len(table.headings), 0, -1):
        fewer = replace(table, headings=table.headings[:columns], rows=[row[:columns] for row in table.rows])
        lines = [line[2:] for line in terminal.as_text([fewer], width=10 * width).splitlines()]
        if max(map(len, lines), default=0) <= width:
            break
    return lines or ["There are none."]
