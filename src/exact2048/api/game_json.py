"""A game as the routes give it: its facts, and all that the Play page says about it."""

from exact2048.api.responses import Json
from exact2048.library import View, wording
from exact2048.show import html
from exact2048.text import counted


def game_json(view: View, news: str = "") -> Json:
    """`news` takes the place of the greeting, for a game that has just been opened."""
    swipe = "" if view.turn is None else wording.turn_aloud(view) if view.turn else wording.blocked(view)
    outcome_title, outcome_text = wording.outcome(view) or ("", "")
    words = {
        "title": f"Game {view.id}",
        "seed": str(view.seed),
        "score": f"{view.score:,}",
        "best": f"{view.best:,}",
        "gain": f"+{view.turn.gain:,}" if view.turn and view.turn.gain else "",
        "facts": f"{view.size} · {counted(view.state.moves, 'move')}",
        "best_note": view.best_note,
        "import_note": view.import_note,
        "news": news or wording.greeting(view),
        "saved": f"Game {view.id} is saved: {view.progress}.",
        "outcome_title": outcome_title,
        "outcome_text": outcome_text,
        "board": wording.board_aloud(view),
        "swipe": swipe,
    }
    return view.as_json() | {
        "disposable": view.disposable,
        "words": words,
        "page": html.tree(view.panel.blocks(), level=1),
        "practice_page": view.graded and html.tree(view.graded.blocks()),
    }


def entry_json(view: View) -> Json:
    """A game in the list of saved games."""
    facts = [view.size, view.when, *([] if view.status == "playing" else [view.status]), *view.unranked]
    words = {"title": f"Game {view.id}: {view.progress}", "facts": " · ".join(facts)}
    return view.summary() | {"rows": view.board.rows, "words": words}
