"""The questions that open over the game. Escape closes each with no answer."""

from collections.abc import Callable
from typing import TYPE_CHECKING, ClassVar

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

if TYPE_CHECKING:
    from exact2048.players import Hint

_ROOMY_WIDTH, _ROOMY_HEIGHT = 68, 20
_FRAME_WIDTH = 7
"""What a dialog's border, padding and scroll bar take at most."""


class Dialog(ModalScreen[None]):
    """An answer is passed on by a plain call, so that the next key already finds its effect."""

    BINDINGS: ClassVar[list[BindingType]] = in_order((f"escape,{letters('q')}", "dismiss"), ("enter", "answer"))

    def box(self, title: str, keys: str, *, scrolls_by_key: bool = False) -> VerticalScroll:
        small = self.app.size.width < _ROOMY_WIDTH or self.app.size.height < _ROOMY_HEIGHT
        box = VerticalScroll(classes="dialog small" if small else "dialog", can_focus=scrolls_by_key)
        box.border_title, box.border_subtitle = title, keys
        return box


class Help(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = in_order(("question_mark,enter", "dismiss"))

    def compose(self) -> ComposeResult:
        with self.box("Help", "↑↓ scroll · Esc close", scrolls_by_key=True):
            yield Static(wording.help_page())


class HintDetails(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = in_order((f"{letters('i')},enter", "dismiss"))

    def __init__(self, hint: "Hint") -> None:
        super().__init__()
        self._hint = hint

    def compose(self) -> ComposeResult:
        with self.box("Hint", "↑↓ scroll · Esc close", scrolls_by_key=True):
            yield Static(wording.hint_page(self._hint))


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
            kept = self._current.revision or self._current.imported
            yield Static(
                f"Game {self._current.id} stays among the saved games." if kept else "", id="remark", markup=False
            )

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
    def __init__(self, games: list[View], resume: Callable[[int], object]) -> None:
        super().__init__()
        self._games, self._resume = games, resume

    def compose(self) -> ComposeResult:
        heading, *lines = wording.listed(self._games, min(self.app.size.width, _ROOMY_WIDTH) - _FRAME_WIDTH)
        with self.box("Saved games", "↑↓ choose · Enter play · Esc close"):
            yield Label(heading if self._games else "There are none.", id="heading")
            yield _Choices(*lines, markup=False, compact=True)

    def action_answer(self) -> None:
        chosen = self.query_one(OptionList).highlighted
        self.dismiss()
        if chosen is not None:
            self._resume(self._games[chosen].id)

    def on_option_list_option_selected(self) -> None:
        if self.is_active:  # a double click selects twice
            self.action_answer()
