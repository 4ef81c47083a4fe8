"""The terminal application: its look, and the screen that it opens on."""

import asyncio
import os
import signal
from contextlib import suppress
from typing import ClassVar

from textual.app import App
from textual.binding import BindingType
from textual.events import Event, Key
from textual.theme import Theme

from exact2048.library import Library, View
from exact2048.tui import keys
from exact2048.tui.playing import Playing

_THEME = Theme(
    name="exact2048",
    primary="#4fbfb0",
    accent="#f2d04b",
    error="#ff8a80",
    foreground="#e8eaed",
    background="#17191d",
    surface="#202329",
    panel="#393e49",
)


class GameApp(App[None]):
    TITLE = "exact2048"
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = keys.in_order(("ctrl+c", "quit"))

    def __init__(self, library: Library, view: View, greeting: str = "") -> None:
        # Under NO_COLOR, Textual leaves the terminal's own colours only in its ANSI mode; otherwise it paints greys.
        plain = "NO_COLOR" in os.environ
        super().__init__(ansi_color=plain or None)
        self.playing = Playing(library, view, greeting)
        self.register_theme(_THEME)
        self.theme = "ansi-dark" if plain else _THEME.name

    def get_default_screen(self) -> Playing:
        return self.playing

    def on_mount(self) -> None:
        with suppress(NotImplementedError):  # Windows has no such handlers
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, self.exit)  # gives the terminal back

    async def on_event(self, event: Event) -> None:
        await super().on_event(event)
        if isinstance(event, Key) and self.focused:
            await keys.taken_by(self.focused)
