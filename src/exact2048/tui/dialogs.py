"""The questions that open over the game. Escape closes each with no answer."""

from collections.abc import Callable
from typing import ClassVar

from rich.console import RenderableType
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Input, Label, OptionList, Static

from exact2048.errors import InputError
from exact2048.library import View
from exact2048.rules.limits import Size, playable_size
from exact2048.rules.notation import parse_number, parse_size
from exact2048.rules.seeds import chosen_seed
from exact2048.tui import wording
from exact2048.tui.keys import in_order, letters

_ROOMY_WIDTH, _ROOMY_HEIGHT = 78, 20
_FRAME_WIDTH = 7
"""What a dialog's border, padding and scroll bar take at most."""


class Dialog(ModalScreen[None]):
    """An answer is passed on by a plain call, so that the next key already finds its effect."""

    BINDINGS: ClassVar[list[BindingType]] = in_order((f"escape,{letters('q')}", "dismiss"), ("enter", "answer"))

    @property
    def room(self) -> int:
        """The width of a line."""
        return min(self.app.size.width, _ROOMY_WIDTH) - _FRAME_WIDTH

    def box(self, title: str, keys: str, *, scrolls_by_key: bool = False) -> VerticalScroll:
        small = self.app.size.width < _ROOMY_WIDTH or self.app.size.height < _ROOMY_HEIGHT
        box = VerticalScroll(classes="dialog small" if small else "dialog", can_focus=scrolls_by_key)
        box.border_title, box.border_subtitle = title, keys
        return box


class Page(Dialog):
    """Text to read, which the key that opened it closes too. `text(width)` lays it out."""

    BINDINGS: ClassVar[list[BindingType]] = in_order((f"{letters('i?')},enter", "dismiss"))

    def __init__(self, title: str, text: Callable[[int], RenderableType]) -> None:
        super().__init__()
        self._title, self._text = title, text

    def compose(self) -> ComposeResult:
        with self.box(self._title, "↑↓ scroll · Esc close", scrolls_by_key=True):
            yield Static(self._text(self.room))


class _Field(Input):
    BINDINGS: ClassVar[list[BindingType]] = in_order(*Input.BINDINGS)


class NewGame(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = in_order(
        ("tab,down", "app.focus_next"), ("shift+tab,up", "app.focus_previous")
    )

    def __init__(self, current: View, start: Callable[[Size, int], object]) -> None:
        super().__init__()
        self._current, self._start = current, start

    def compose(self) -> ComposeResult:
        with self.box("New game", "Enter start · Tab next · Esc close"):
            with Horizontal(classes="field"):
                yield Label("Size")
                yield _Field(self._current.size, "2x2 to 8x8", id="size", compact=True)
            with Horizontal(classes="field"):
                yield Label("Seed")
                yield _Field(placeholder="leave empty for a fresh one", id="seed", compact=True)
            kept = "" if self._current.disposable else f"Game {self._current.id} stays among the saved games."
            yield Static(kept, id="remark", markup=False)

    def action_answer(self) -> None:
        size, seed = (field.value.strip() for field in self.query(Input))
        try:
            answer = playable_size(parse_size(size)), chosen_seed(parse_number(seed, "seed") if seed else None)
        except InputError as error:
            self.query_one("#remark", Static).add_class("error").update(str(error))
        else:
            self.dismiss()
            self._start(*answer)


class _Choices(OptionList):
    BINDINGS: ClassVar[list[BindingType]] = in_order(
        *OptionList.BINDINGS, (letters("sj"), "cursor_down"), (letters("wk"), "cursor_up")
    )


class SavedGames(Dialog):
    """Deleted games come last, and choosing one restores it."""

    BINDINGS: ClassVar[list[BindingType]] = in_order(
        (f"delete,{letters('x')}", "choose('delete')"), (letters("m"), "choose('drill')")
    )

    def __init__(self, games: list[View], act: Callable[[str, View], object]) -> None:
        super().__init__()
        self._games, self._act = games, act

    def compose(self) -> ComposeResult:
        heading, *lines = wording.listed(self._games, self.room)
        with self.box("Saved games", "Enter play · x delete · m practise all mistakes · Esc close"):
            yield Label(heading, id="heading")
            yield _Choices(*lines, markup=False, compact=True)

    def action_answer(self) -> None:
        self.action_choose("play")

    def action_choose(self, action: str) -> None:
        chosen = self.query_one(OptionList).highlighted
        self.dismiss()
        if chosen is not None:
            self._act(action, self._games[chosen])

    def on_option_list_option_selected(self) -> None:
        if self.is_active:  # a double click selects twice
            self.action_answer()
