"""The game as it is laid out in a window of any size."""

from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widgets import Static

from exact2048.library import View
from exact2048.tui import tiles, wording

if TYPE_CHECKING:
    from exact2048.players import Hint

_LINES_AROUND = 3
"""The title, the status and the keys."""
_PANEL_ROOM = wording.PANEL_WIDTH + 4
_PANEL_LEAST_LINES, _PANEL_LINES = 14, 19
"""Its numbers alone, and with a margin and the reasons why a game does not count."""
_LEAST_WIDTH = 30


class Display(Vertical):
    """The panel is the first thing to go in a small window, and the board the last."""

    def __init__(self, view: View) -> None:
        super().__init__()
        self._view = view
        self._hint: Hint | None = None
        self._scale: tiles.Scale | None = None
        self._said = "", ""

    def compose(self) -> ComposeResult:
        yield Static(id="title")
        with Horizontal(id="middle"):
            yield Static(id="board")
            yield Static(id="panel")
        with Vertical(id="below"):
            yield Static(id="status", markup=False)
        yield Static(id="keys")
        yield Static(id="cramped")

    @property
    def cramped(self) -> bool:
        """Whether the window is too small for the board."""
        return self.app.size.width < _LEAST_WIDTH or not self._fit(beside=0)

    def on_resize(self) -> None:
        self._arrange()

    def say(self, text: str, tone: str) -> None:
        if (text, tone) != self._said:
            self._said = text, tone
            self.query_one("#status", Static).set_classes(tone).update(text)

    def show(self, view: View, hint: "Hint | None" = None) -> None:
        before, self._view, self._hint = self._view, view, hint
        if view.size == before.size:
            self._paint()
        else:
            self._arrange()

    def _arrange(self) -> None:
        """Choose what fits. Laying the window out costs more than all else, so a move only paints."""
        width, height = self.app.size
        beside_panel = self._fit(beside=_PANEL_ROOM) if height >= _PANEL_LEAST_LINES + _LINES_AROUND else None
        self._scale = None if self.cramped else beside_panel or self._fit(beside=0)
        self.set_class(not self._scale, "cramped")
        if not self._scale:
            least_width, least_height = tiles.SMALLEST.extent(self._view.board.size)
            needed = f"{max(least_width, _LEAST_WIDTH)}x{least_height + _LINES_AROUND}"
            text = f"The window is too small.\nIt is {width}x{height}; this board needs {needed}."
            self.query_one("#cramped", Static).update(f"{text}\nEnlarge it, or press q to quit.")
            return
        board = self.query_one("#board")
        board.styles.width, board.styles.height = _, lines = self._scale.extent(self._view.board.size)
        self.query_one("#panel").display = bool(beside_panel)
        self.query_one("#keys", Static).update(wording.keys(width))
        self._centre(max(lines, _PANEL_LINES if beside_panel else 0))
        self._paint()

    def _paint(self) -> None:
        if not self._scale:
            return
        view, draw = self._view, tiles.coloured if self._colour else tiles.ruled
        new = view.turn.spawn.cell if view.turn and view.turn.spawn else None
        texts = {
            "#title": wording.title(view, with_score=not self.query_one("#panel").display),
            "#board": draw(view.board, self._scale, new),
            "#panel": wording.panel(view, self._hint),
        }
        for name, text in texts.items():
            self.query_one(name, Static).update(text, layout=False)

    def _centre(self, wanted: int) -> None:
        """Keep the title and the status next to the board. A long status grows downwards, so the board stays put."""
        room = self.app.size.height - _LINES_AROUND
        lines = min(wanted, room)
        gap = 1 if room - lines >= 2 else 0
        middle = self.query_one("#middle").set_class(lines < _PANEL_LINES, "low")
        middle.styles.height, middle.styles.margin = lines, (gap, 0)
        spare = room - lines - 2 * gap
        self.query_one("#title").styles.margin = spare // 2, 0, 0, 0
        self.query_one("#below").styles.min_height = 1 + spare - spare // 2

    @property
    def _colour(self) -> bool:
        """Sixteen colours cannot tell a cell from the frame, so they get the ruled grid too."""
        return not self.app.no_color and self.app.console.color_system in ("256", "truecolor")

    def _fit(self, beside: int) -> tiles.Scale | None:
        width, height = self.app.size
        size = self._view.board.size
        return tiles.largest_scale(size, width - beside, height - _LINES_AROUND, colour=self._colour)
