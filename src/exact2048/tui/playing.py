"""The screen on which the game is played: keys in, library calls out."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.screen import Screen

from exact2048 import players
from exact2048.errors import InputError
from exact2048.library import Library, LibraryError, NoSuchGame, StaleGame, View, advice
from exact2048.library import wording as game_words
from exact2048.library.practice import StoredGrade
from exact2048.rules import Direction
from exact2048.text import printable
from exact2048.tui import adviser, wording
from exact2048.tui.adviser import Advice
from exact2048.tui.dialogs import Dialog, Help, HintDetails, NewGame, SavedGames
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
        (letters("uz"), "undo"),
        (f"enter,{letters('c')}", "keep_playing"),
        (letters("i"), "hint"),
        (letters("p"), "autoplay"),
        (letters("m"), "mistakes"),
        ("escape", "stop"),
        (letters("nr"), "new_game"),
        (letters("g"), "games"),
        ("question_mark,f1", "help"),
        (letters("q"), "app.quit"),
    )

    def __init__(self, library: Library, view: View, greeting: str = "") -> None:
        super().__init__()
        self.view = view
        self._library = library
        self._greeting = greeting or game_words.greeting(view)
        self._display = Display(view)
        self._asked: Advice | None = None
        self._grading: Advice | None = None
        self._autoplay = False
        self._hint: players.Hint | None = None

    def compose(self) -> ComposeResult:
        yield self._display

    def on_mount(self) -> None:
        self._show(self.view, self._greeting)
        self.set_interval(CATCH_UP_SECONDS, self._catch_up)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """A board that cannot be seen cannot be played."""
        return not self._display.cramped or action not in ("move", "undo", "keep_playing", "hint", "autoplay")

    def action_move(self, word: str) -> None:
        view, direction = self.view, Direction(word)  # type: ignore[arg-type]
        if self._act(lambda: self._library.move(view.id, view.revision, direction)) and not self.view.turn:
            self._say(game_words.blocked(self.view), "notice")

    def action_undo(self) -> None:
        view = self.view
        if self._act(lambda: self._library.undo(view.id, view.revision)):
            self._say(wording.undone(view, self.view))

    def action_keep_playing(self) -> None:
        if self.view.paused:
            self._act(lambda: self._library.keep_playing(self.view.id, self.view.revision))

    async def action_hint(self) -> None:
        view = self.view
        if self._hint:
            await self._open(HintDetails(list(self._hint.blocks())))
        elif view.legal:
            self._ask(lambda: advice.hint(view.board), self._show_hint)
            self._say("Thinking...")

    def action_autoplay(self) -> None:
        if self._autoplay:
            self.action_stop()
        else:
            self._ask_for_a_move()
            self._say("Thinking... The first search may take a while. Press p to stop.")

    def action_stop(self) -> None:
        """Drop the hint or the autoplay that is under way."""
        if self._asked:
            self._say("Autoplay stopped." if self._autoplay else "")
            self._asked.wanted, self._asked, self._autoplay = False, None, False

    async def action_new_game(self) -> None:
        await self._open(
            NewGame(self.view, lambda size, seed: self._switch(lambda: self._library.new_game(size, seed)))
        )

    async def action_games(self) -> None:
        with self._reporting():
            games = self._library.games() + self._library.games(deleted=True)
            await self._open(SavedGames(games, self._chosen))

    async def action_help(self) -> None:
        await self._open(Help())

    def action_mistakes(self) -> None:
        view = self.view
        if not (view.graded and view.graded.question):
            self._drill(view.id)
        elif view.graded.now or not view.revision:  # an answer that is still being graded would be lost
            self._switch(lambda: self._library.drill.next(view.id))

    def on_advice(self, answered: Advice) -> None:
        if answered not in (self._asked, self._grading):
            return
        if isinstance(answered.answer, Exception):
            self.action_stop()
            self._grading = None
            self._display.say(f"No answer: {printable(str(answered.answer))}", "failure")
        else:
            with self._reporting():
                answered.use(answered.answer)

    def _chosen(self, action: str, game: View) -> None:
        """Act on a game from the list. One that was deleted is restored to be played."""
        with self._reporting():
            if action == "drill":
                self._drill(None)
            elif action == "play":
                self._library.restore(game.id)
                self._switch(lambda: self._library.resume(game.id))
            elif not game.deleted:
                self._library.delete(game.id)
                if game.id == self.view.id:
                    self._show(self._library.resume())
                self._display.say(f"Deleted game {game.id}. To restore it, choose it under g.", "notice")

    def _drill(self, game: int | None) -> None:
        with self._reporting():
            drill, games = self._library.drill.unreviewed(game)
            self._ask(
                lambda: advice.reviews(games), lambda made: self._switch(lambda: self._library.drill.start(drill, made))
            )
            self._display.say("Looking for your mistakes...", "")

    def _show_hint(self, hint: "players.Hint") -> None:
        if self._act(lambda: self._library.note_hint(self.view.id, self.view.revision)):
            self._hint = hint
            self._display.show(self.view, hint)
            self._say(f"{hint.headline} Press i for more.", "notice")

    def _play_for_the_player(self, best: Direction) -> None:
        if self._act(lambda: self._library.move(self.view.id, self.view.revision, best, autoplay=True)):
            self._ask_for_a_move()
            self._say("Autoplay is on. Press p to stop.", "notice")

    def _ask_for_a_move(self) -> None:
        board = self.view.board
        if self.view.legal:
            self._ask(lambda: players.choose(board), self._play_for_the_player, AUTOPLAY_SECONDS)
            self._autoplay = True

    def _ask(self, search: Callable[[], Any], use: Callable[[Any], None], least_seconds: float = 0) -> None:
        """Any change of the board drops what was asked, so an answer that is used is for the board on the screen."""
        self.action_stop()
        self._asked = Advice(search, use)
        adviser.ask(self, self._asked, least_seconds)

    async def _open(self, dialog: Dialog) -> None:
        self.action_stop()
        await self.app.push_screen(dialog)

    def _switch(self, other: Callable[[], View]) -> None:
        def switched() -> View:
            if (view := other()).id != self.view.id:
                self._library.leave(self.view.id)
            return view

        self._act(switched)

    def _act(self, action: Callable[[], View]) -> bool:
        """Show the result of an action once it is stored, or else why it was not. Return whether it was."""
        self.action_stop()
        try:
            view = action()
            self._show(view, "" if view.id == self.view.id else game_words.greeting(view))
        except StaleGame as stale:
            self._show(stale.view)
            self._display.say("The game went on in another window. Caught up; your key was not played.", "notice")
        except InputError as error:
            self._report(error)
        else:
            return True
        return False

    def _catch_up(self) -> None:
        """Follow what other windows do to this game, without waiting for a key to find it out."""
        try:
            now = self._library.view(self.view.id)
        except InputError as error:
            if isinstance(error, NoSuchGame) and self.view.disposable:  # another window left it, and nothing is lost
                self._act(self._library.resume)
            else:
                self._report(error)
            return
        if now.revision != self.view.revision:
            self.action_stop()
            self._show(now, "Caught up with another window.")
        elif (now.best, now.unranked) != (self.view.best, self.view.unranked):
            self.view = now
            self._display.show(now, self._hint)

    def _show(self, view: View, news: str = "") -> None:
        self.view, self._hint = view, None
        self._display.show(view)
        self._say(news)
        self._grade()

    def _grade(self) -> None:
        """One grading runs at a time, beside any hint or autoplay, and the next takes up the moves made meanwhile."""
        game = self.view
        if game.graded and not game.graded.now and not self._grading:
            steps = self._library.drill.ungraded(game.id)
            self._grading = Advice(lambda: advice.grades(steps), lambda grades: self._show_grades(game.id, grades))
            adviser.ask(self, self._grading)

    def _show_grades(self, game: int, grades: list[StoredGrade]) -> None:
        self._grading = None
        with suppress(NoSuchGame):  # it was left meanwhile
            now = self._library.drill.keep_grades(game, grades)
            if (now.id, now.revision) == (self.view.id, self.view.revision) and now.graded and now.graded.now:
                self.view = now
                self._display.show(now, self._hint)
                if now.revision and now.graded.news:
                    self._display.say(wording.practice_news(now), "" if now.graded.now.good else "notice")
        self._grade()

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self._report(error)

    def _say(self, text: str, tone: str = "") -> None:
        """A win or the end of the game matters more than any remark."""
        banner = wording.banner(self.view)
        self._display.say(banner or text, "banner" if banner else tone)

    def _report(self, error: InputError) -> None:
        place = "Library" if isinstance(error, LibraryError) else error.place.capitalize()
        remedy = "Press n for a new game, or g for the saved ones" if isinstance(error, NoSuchGame) else error.remedy
        self._display.say(printable(f"{place}: {error.cause}. {remedy}."), "failure")
