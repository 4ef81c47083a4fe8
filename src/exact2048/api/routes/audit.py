"""Audits, their reports, and the positions of a replay for the viewer."""

import re
from typing import TYPE_CHECKING

from exact2048.api import Json, Request, Response, Route, download
from exact2048.errors import InputError
from exact2048.records import ReadOptions, Record
from exact2048.rules.notation import parse_number
from exact2048.text import quoted

if TYPE_CHECKING:
    from exact2048.forensics.audits.paths import InputFile
    from exact2048.service.audit import Settings


def audit(request: Request) -> Json:
    """Takes one file, and gives its verdicts, findings first, with the points of a game's charts."""
    from exact2048.service.audit import audit_file

    return audit_file(*request.file, _settings(request), _number(request, "game")).as_json()


def case(request: Request) -> Json:
    """Takes many files, with `claims`, `pool`, `attempts` and `alpha`, and gives their results, counts and pools."""
    from exact2048.service.audit import list_case

    return list_case(_files(request), _settings(request), request.progress).as_json()


def report(request: Request) -> Response:
    """Takes what `files/case` takes, and gives the case, one `player` or result number `only`, `as` html or csv."""
    from exact2048.service.audit import case_report, case_table

    only = request.text("player") if request.has("player") else _number(request, "only")
    arguments = _files(request), _settings(request), only, request.progress
    name = f"audit-result-{only + 1}" if isinstance(only, int) else "audit" if only is None else "audit-player"
    if request.choice("as", ["html", "csv"], "html") == "csv":
        return download(case_table(*arguments), f"{name}.csv")
    return download(case_report(*arguments).encode(), f"{name}.html")


def replay(request: Request) -> Json:
    """Takes a replay, and gives every position up to its first bad move."""
    from exact2048.service.replay import replay_positions

    return replay_positions(*request.file, _reading(request), _number(request, "game")).as_json()


def read_record(request: Request) -> Record:
    from exact2048.service.replay import read_game

    return read_game(*request.file, _reading(request), _number(request, "game"))


def _files(request: Request) -> list["InputFile"]:
    """`claims` maps a file's name to the `score` and `board` that are claimed for it."""
    from exact2048.forensics.audits.paths import InputFile

    claims = request.fields.get("claims") or {}
    if not isinstance(claims, dict) or not all(isinstance(claim, dict) for claim in claims.values()):
        raise InputError("claims", "it is not an object of objects", "Give a score or a board for each file's name")
    files = []
    for data, name in request.files:
        claim = Request(claims.get(name, {}))
        typed = {"claimed_score": _typed(claim, "score"), "claimed_board": _typed(claim, "board")}
        files.append(InputFile(name, len(data), data, None, **typed))
    return files


def _settings(request: Request) -> "Settings":
    """`pool` is empty, "all", "folder", "column:" and a header, or "players" for whichever of these fits."""
    from exact2048.service.audit import Settings, way_to_players

    pool, alpha, attempts = (_typed(request, name) for name in ("pool", "alpha", "attempts"))
    if pool and not re.fullmatch(r"(?s)players|all|folder|column:.+", pool):
        raise InputError("pool", f"{quoted(pool)} is no way to pool", "Use players, all, folder or column:HEADER")
    try:
        level = {"alpha": float(alpha.replace(",", "."))} if alpha else {}
    except ValueError:
        raise InputError("alpha", f"{quoted(str(alpha))} is not a number", "Use a number such as 0.001") from None
    by = None if pool in (None, "all", "players") else str(pool).removeprefix("column:")
    if pool == "players":
        by = way_to_players(_files(request), _reading(request))
    return Settings(
        **level,
        reading=_reading(request),
        pool=pool == "all",
        by=by,
        attempts=parse_number(attempts, "attempts") if attempts and (by or pool == "all") else None,
    )


def _reading(request: Request) -> ReadOptions:
    encoding, board, score = (_typed(request, name) for name in ("encoding", "board_column", "score_column"))
    return ReadOptions(encoding, board, score)


def _typed(request: Request, name: str) -> str | None:
    """A field of a form, where empty means not given."""
    return request.text(name, "").strip() or None


def _number(request: Request, name: str) -> int | None:
    return request.integer(name) if request.has(name) else None


ROUTES = [
    Route("POST", "files/audit", analysis=audit, long=True),
    Route("POST", "files/case", analysis=case, long=True),
    Route("POST", "files/report", analysis=report, long=True),
    Route("POST", "files/replay", analysis=replay, long=True),
]
