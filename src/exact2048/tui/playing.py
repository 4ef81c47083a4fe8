"""The screen on which the game is played: keys in, library calls out."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.screen import Screen
from textual.worker import Worker

from exact2048 import players
from exact2048.errors import InputError
from exact2048.library import Library, LibraryError, NoSuchGame, StaleGame, View, advice
from exact2048.library import wording as game_words
from exact2048.rules.limits import Size
from exact2048.text import printable
from exact2048.tui import wording
from exact2048.tui.adviser import searched
from exact2048.tui.dialogs import Dialog, NewGame, Page, SavedGames
from exact2048.tui.display import Display
from exact2048.tui.keys import in_order, letters

CATCH_UP_SECONDS = 1.0
AUTOPLAY_SECONDS = 0.1
"""The least time that autoplay takes over a move, so that it can be followed."""


class Playing(Screen[None]):
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = in_order(
        (f"up,{letters('wk')}", "move('up')"),
        (f"right,{letters('dl')}", "move('right')"),
        (f"down,{letters('sj')}", "move('down')"),
        (f"left,{letters('ah')}", "move('left')"),
        ("enter", "keep_playing"),
        ("escape", "stop"),
        ("f1", "help"),
        *((letters(keys), action) for keys, action, _, _ in wording.KEYS),
    )

    def __init__(self, library: Library, view: View, greeting: str = "") -> None:
        super().__init__()
        self.view = view
        self._library = library
        self._greeting = greeting or game_words.greeting(view)
        self._display = Display(view)
        self._asked: Worker[None] | None = None
        """The hint, autoplay or drill under way. Any other change of the board drops it, so no answer is stale."""
        self._grading: Worker[None] | None = None
        self._hint: players.Hint | None = None

    def compose(self) -> ComposeResult:
        yield self._display

    def on_mount(self) -> None:
        self._show(self.view, self._greeting)
        self.set_interval(CATCH_UP_SECONDS, self._catch_up)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """A board that cannot be seen cannot be played."""
        return not self._display.cramped or action not in ("move", "undo", "keep_playing", "hint", "autoplay")

    def action_move(self, direction: str) -> None:
        with self._acting() as view:
            self._show(self._library.move(view.id, view.revision, direction))
            if not self.view.turn:
                self._say(game_words.blocked(self.view), "notice")

    def action_undo(self) -> None:
        with self._acting() as view:
            now = self._library.undo(view.id, view.revision)
            self._show(now, wording.undone(view, now))

    def action_keep_playing(self) -> None:
        if self.view.paused:
            with self._acting() as view:
                self._show(self._library.keep_playing(view.id, view.revision))

    async def action_hint(self) -> None:
        if self._hint:
            await self._open(Page("Hint", partial(wording.details, self._hint)))
        elif self.view.legal:
            self.action_stop()
            self._asked = self._give_hint()
            self._say("Thinking...")

    def action_autoplay(self) -> None:
        if not self.action_stop():
            self._asked = self._autoplay()
            self._say("Thinking... The first search may take a while. Press p to stop.")

    def action_stop(self) -> bool:
        """Drop what was asked for and is under way. Return whether that was autoplay."""
        asked, self._asked = self._asked, None
        if not asked or asked.is_finished:
            return False
        asked.cancel()
        self._say("Autoplay stopped." if asked.name == "autoplay" else "")
        return asked.name == "autoplay"

    async def action_new_game(self) -> None:
        await self._open(NewGame(self.view, self._start))

    async def action_games(self) -> None:
        with self._reporting():
            await self._open(SavedGames(self._library.games() + self._library.games(deleted=True), self._chosen))

    async def action_help(self) -> None:
        await self._open(Page("Help", lambda _: wording.help_page()))

    def action_mistakes(self) -> None:
        with self._acting() as view:
            if not (view.graded and view.graded.question):
                self._asked = self._drill(view.id)
            elif view.graded.now or not view.revision:  # an answer that is still being graded would be lost
                self._switch(self._library.drill.next(view.id))

    def _start(self, size: Size, seed: int) -> None:
        with self._acting():
            self._switch(self._library.new_game(size, seed))

    def _chosen(self, action: str, game: View) -> None:
        """Act on a game from the list. One that was deleted is restored to be played."""
        with self._acting() as view:
            if action == "drill":
                self._asked = self._drill(None)
            elif action == "play":
                self._library.restore(game.id)
                self._switch(self._library.resume(game.id))
            elif not game.deleted:
                self._library.delete(game.id)
                if game.id == view.id:
                    self._show(self._library.resume())
                self._display.say(f"Deleted game {game.id}. To restore it, choose it under g.", "notice")

    @work
    async def _drill(self, game: int | None) -> None:
        with self._reporting():
            self._display.say("Looking for your mistakes...", "")
            drill, games = self._library.drill.unreviewed(game)
            self._switch(self._library.drill.start(drill, await searched(advice.reviews, games)))

    @work
    async def _give_hint(self) -> None:
        with self._reporting():
            hint = await searched(advice.hint, self.view.board)
            self._show(self._library.note_hint(self.view.id, self.view.revision), hint=hint)
            self._say(f"{hint.headline} Press i for more.", "notice")

    @work(name="autoplay")
    async def _autoplay(self) -> None:
        with self._reporting():
            while self.view.legal:
                search = searched(players.choose, self.view.board)
                best, _ = await asyncio.gather(search, asyncio.sleep(AUTOPLAY_SECONDS))
                assert best is not None
                self._show(self._library.move(self.view.id, self.view.revision, best, autoplay=True))
                self._say("Autoplay is on. Press p to stop.", "notice")

    @work
    async def _grade(self) -> None:
        """This runs beside any hint or autoplay. Each round takes up the moves that were made during the last."""
        with self._reporting():
            while (game := self.view).graded and not game.graded.now:
                grades = await searched(advice.grades, self._library.drill.ungraded(game.id))
                with suppress(NoSuchGame):  # it was left meanwhile
                    now = self._library.drill.keep_grades(game.id, grades)
                    if (now.id, now.revision) == (self.view.id, self.view.revision) and now.graded and now.graded.now:
                        self.view = now
                        self._display.show(now, self._hint)
                        if now.revision and now.graded.news:
                            self._display.say(wording.practice_news(now), "" if now.graded.now.good else "notice")

    async def _open(self, dialog: Dialog) -> None:
        self.action_stop()
        await self.app.push_screen(dialog)

    def _switch(self, view: View) -> None:
        is_other = view.id != self.view.id
        if is_other:
            self._library.leave(self.view.id)
        self._show(view, game_words.greeting(view) if is_other else "")

    def _catch_up(self) -> None:
        """Follow what other windows do to this game, without waiting for a key to find it out."""
        with self._reporting():
            try:
                now = self._library.view(self.view.id)
            except NoSuchGame:
                if not self.view.disposable:
                    raise
                self.action_stop()  # another window left it, and nothing is lost
                self._switch(self._library.resume())
                return
            if now.revision != self.view.revision:
                self.action_stop()
                self._show(now, "Caught up with another window.")
            elif (now.best, now.unranked) != (self.view.best, self.view.unranked):
                self.view = now
                self._display.show(now, self._hint)

    def _show(self, view: View, news: str = "", hint: "players.Hint | None" = None) -> None:
        self.view, self._hint = view, hint
        self._display.show(view, hint)
        self._say(news)
        if view.graded and (not self._grading or self._grading.is_finished):
            self._grading = self._grade()

    @contextmanager
    def _acting(self) -> Iterator[View]:
        """The player acts on the game on the screen, so what was asked about it is dropped."""
        self.action_stop()
        with self._reporting():
            yield self.view

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        """An action is shown only once it is stored. This says why it was not."""
        try:
            yield
        except StaleGame as stale:
            self._show(stale.view)
            self._display.say("The game went on in another window. Caught up; your key was not played.", "notice")
        except InputError as error:
            place = "Library" if isinstance(error, LibraryError) else error.place.capitalize()
            is_gone = isinstance(error, NoSuchGame)
            remedy = "Press n for a new game, or g for the saved ones" if is_gone else error.remedy
            self._display.say(printable(f"{place}: {error.cause}. {remedy}."), "failure")

    def _say(self, text: str, tone: str = "") -> None:
        """A win or the end of the game matters more than any remark."""
        banner = wording.banner(self.view)
        self._display.say(banner or text, "banner" if banner else tone)
