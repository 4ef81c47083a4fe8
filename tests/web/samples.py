"""A request for every route, as (method, path, fields, files), in an order that suits an empty library."""

from pathlib import Path

from tests.web.helpers import SMALL_GAME

GAME = {"game.json": SMALL_GAME}
WORKBOOK = {"claims.xlsx": (Path(__file__).parents[1] / "data" / "faults" / "skipped-sheets.xlsx").read_bytes()}
CASE = GAME | WORKBOOK | {"copy.json": SMALL_GAME, "claims.csv": "name,board,score\nZoë,2048 16 4 2,20160\n".encode()}
BOARD = "0,4,2,4/0,2,8,4/4,8,32,4/16,64,128,16"

PLAYING = [
    ("POST", "games", {"size": "4x4", "seed": str(2**64 - 1)}, None),
    ("POST", "games/1/move", {"revision": 0, "direction": "down"}, None),
    ("POST", "games/1/undo", {"revision": 1}, None),
    ("POST", "games/1/move", {"revision": 2, "direction": "left"}, None),
    ("POST", "games/1/keep-playing", {"revision": 3}, None),
    ("POST", "games/1/note-hint", {"revision": 3}, None),
    ("POST", "games/board", {"board": BOARD}, None),
    ("POST", "games/practice", {"board": BOARD, "score": "1320", "seed": "1"}, None),
    ("POST", "games/resume", {"id": 1}, None),
    ("GET", "games/1", None, None),
    ("DELETE", "games/2", None, None),
    ("POST", "games/2/restore", {}, None),
    ("GET", "games", None, None),
]
ANALYSING = [
    ("POST", "score", {"board": BOARD, "score": "1320", "score_b": "1324"}, None),
    ("POST", "lab/spawn", {"count": "5000", "seed": str(2**63)}, None),
    ("POST", "lab/opening", {"count": "5000", "seed": "1"}, None),
    ("POST", "lab/merge", {"row": "2 2 4 8"}, None),
    ("POST", "lab/identity", {"seed": "1"}, None),
    ("POST", "files/identity", None, GAME),
    ("POST", "files/audit", None, WORKBOOK),
    ("POST", "files/replay", None, GAME),
    ("POST", "files/picture", None, {"grey.ppm": b"P6 200 200 255 " + b"\x80" * (3 * 200 * 200)}),
    ("POST", "files/case", {"alpha": "0.01"}, CASE),
]
NOT_ALIKE = [
    # Their answers hold a time or a fresh seed, or come from a search that is shallower without a compiler.
    ("POST", "files/report", {}, CASE),
    ("GET", "games/1/export", None, None),
    ("GET", "library", None, None),
    ("POST", "games/1/hint", {"revision": 3}, None),
    ("POST", "games/1/autoplay", {"revision": 3}, None),
    ("POST", "games/judge", {"board": BOARD, "direction": "left"}, None),
    ("POST", "games/2/grade", {}, None),
    ("POST", "games/1/review", {}, None),
    ("POST", "files/review", None, GAME),
    ("POST", "files/review-report", None, GAME),
    ("POST", "files/import", None, GAME),
]
REFUSED = [
    # Status 422: no game here has a mistake to practise, and no review has this key.
    ("POST", "games/drill", {"game": 1}, None),
    ("POST", "games/2/next-mistake", {}, None),
    ("POST", "reviews/none", {}, None),
    ("POST", "reviews/none/report", {}, None),
]
