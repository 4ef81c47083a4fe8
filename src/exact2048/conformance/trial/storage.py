"""Whether a game in the original's shape saves itself as the original does."""

import json
from typing import Any

from exact2048.conformance.protocol import Reply, Subject
from exact2048.conformance.trial.blame import Causes, Departure, each
from exact2048.conformance.trial.faults import Fault
from exact2048.conformance.trial.observer import Observer
from exact2048.rules import Slide
from exact2048.rules.board import rows_text

GAME_KEY, BEST_KEY = "gameState", "bestScore"


class Storage:
    """Looks at the browser's storage after each move, from the start of a run, for as long as it is `watching`."""

    def __init__(self, subject: Subject, observer: Observer) -> None:
        self._subject, self._observer = subject, observer
        self.watching = False
        self.keys: set[str] = set()
        self.looks = self.lost_games = 0
        self._best = 0.0

    def look(self, slide: Slide, now: Reply) -> None:
        stored = self._subject.ask({"op": "storage"})["storage"]
        self.keys.update(stored)
        self._best = max(self._best, now.score or 0)
        if GAME_KEY not in self.keys:
            return

        def note(fault: Fault, expected: str, got: str) -> None:
            if expected != got:
                departure = Departure(slide.before, slide.direction, expected, got)
                self._observer.departures.add(departure, Causes(each(fault)))

        self.looks += 1
        self.lost_games += bool(now.over)
        if BEST_KEY in self.keys and now.score is not None:
            note(Fault.WRONG_BEST, f"{BEST_KEY} {self._best:.0f}", f"{BEST_KEY} {stored.get(BEST_KEY)}")
        if now.over:
            note(Fault.LOST_KEPT, _saved(None), _saved(stored.get(GAME_KEY)))
        else:
            expected = _summary(rows_text(now.rows), now.score, now.over, now.won, self._observer.playing_on)
            note(Fault.STALE_SAVE, expected, _saved(stored.get(GAME_KEY)))


def _saved(text: str | None) -> str:
    if text is None:
        return f"no {GAME_KEY}"
    try:
        state = json.loads(text)
        columns = [[tile["value"] if tile else 0 for tile in column] for column in state["grid"]["cells"]]
        board = rows_text(tuple(zip(*columns, strict=True)))
        return _summary(board, *(state[key] for key in ("score", "over", "won", "keepPlaying")))
    except (ValueError, KeyError, TypeError):
        return f"{GAME_KEY} in another form: {text[:80]}"


def _summary(board: str, score: Any, over: Any, won: Any, playing_on: Any) -> str:
    return f"grid {board}, score {score}, over {bool(over)}, won {bool(won)}, keepPlaying {bool(playing_on)}"
