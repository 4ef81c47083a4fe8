"""Audits, their reports, and the positions of a replay for the viewer."""

import io
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from exact2048.api import Json, Request, Response, Route, download
from exact2048.errors import InputError
from exact2048.forensics import audits
from exact2048.records import ROLES, ReadOptions, Record
from exact2048.rules.notation import parse_number
from exact2048.show import html
from exact2048.text import quoted


def audit(request: Request) -> Json:
    """Takes one file, and gives its verdicts, questions and findings first, with the points of a game's charts."""
    name, game, found = request.file.name, request.optional_integer("game"), _case(request)
    results = [result for result in found.results().values() if game in (None, result.game)]
    if not results:
        raise InputError(name, "it has no such game", "Leave out the game's number")
    return {
        "verdict": results[0].verdict,
        "untested": results[0].untested,
        "total": found.summary.verdicts.total(),
        "audits": [result.as_json() | (result.chart_points() if result.row is None else {}) for result in results],
    }


def case(request: Request) -> Json:
    """Takes many files, with `claims`, `pool`, `attempts` and `alpha`, and gives their results, counts and pools."""
    return audits.listing(_case(request))


def report(request: Request) -> Response | Json:
    """Takes what `files/case` takes, and gives the case, one `player` or result number `only`, `as` html or csv."""
    kind = request.choice("as", ["html", "csv", "page"], "html")
    results: list[audits.Audit] = []
    part = _part(request, _case(request, results.append), results)
    name = "audit-player" if request.has("player") else "audit" if part.only is None else "audit-result"
    if kind == "page" and part.only:
        return audits.opened(part.only)
    if kind != "csv":
        return download(html.report(part.blocks()).encode(), f"{name}.html")
    table, written = audits.VerdictTable(io.StringIO()), io.BytesIO()
    for result in results:
        table.add(result)
    table.write(written, part.pools, excel=True)
    return download(written.getvalue(), f"{name}.csv")


def replay(request: Request) -> Json:
    """Takes a replay, and gives every position up to its first bad move."""
    return audits.replay_positions(*request.file, _reading(request), request.optional_integer("game"))


def read_record(request: Request) -> Record:
    return audits.read_game(*request.file, _reading(request), request.optional_integer("game"))


def _case(request: Request, each: Callable[["audits.Audit"], object] = lambda result: None) -> "audits.Case":
    files, skipped = audits.sorted_out(_files(request))
    found = audits.audit_case(files, _settings(request), each, skipped=skipped, progress=request.progress)
    if _typed(request, "pool") == "players" and not _typed(request, "attempts"):
        found.problem = None  # the page pools unasked, so it is no fault if nothing shows the players
    return found


def _part(request: Request, whole: "audits.Case", results: list["audits.Audit"]) -> "audits.Case":
    """The case of one `player`, or of the result at a `place` or of number `only`. Others are taken from `results`."""
    part = audits.Case(whole.summary.alpha)
    if request.has("player"):
        part.pools = [pool for pool in whole.pools if pool.player == request.text("player")]
        files = {file for pool in part.pools for file in pool.files}
        results[:] = [result for result in results if (result.named_file or result.file) in files]
    elif request.has("only") or request.has("place"):
        number, place = request.optional_integer("only"), request.text("place", "")
        results[:] = [result for n, result in enumerate(results) if n == number or result.place == place][:1]
    else:
        return whole
    if not results:
        raise InputError("result", "the case has no such result", "Audit the files again")
    for result in results:
        part.add(result)
    return part


def _files(request: Request) -> list["audits.InputFile"]:
    """By each file's name, `claims` has the `score` and `board` claimed for it, and `tables` its sheets' columns."""
    claims, tables, files = _objects(request.fields, "claims"), _objects(request.fields, "tables"), []
    for data, name in request.files:
        claim = Request(claims.get(name, {}))
        sheets = {
            sheet: _reading(Request({**columns, "encoding": request.fields.get("encoding")}))
            for sheet, columns in _objects(tables, name).items()
        }
        options = replace(sheets.get("", _reading(request)), sheets=sheets) if sheets else None
        files.append(
            audits.InputFile(name, len(data), data, None, _typed(claim, "score"), _typed(claim, "board"), options)
        )
    return files


def _settings(request: Request) -> "audits.Settings":
    """`pool` is empty, "all", "folder", "column:" and a heading, or "players" for whatever shows them."""
    pool, alpha, attempts = (_typed(request, name) for name in ("pool", "alpha", "attempts"))
    if pool and not re.fullmatch(r"(?s)players|all|folder|column:.+", pool):
        raise InputError("pool", f"{quoted(pool)} is no way to pool", "Use players, all, folder or column:HEADER")
    try:
        level = {"alpha": float(alpha.replace(",", "."))} if alpha else {}
    except ValueError:
        raise InputError("alpha", f"{quoted(str(alpha))} is not a number", "Use a number such as 0.001") from None
    return audits.Settings(
        **level,
        reading=_reading(request),
        pool=pool == "all",
        by=None if pool in (None, "all") else "player" if pool == "players" else str(pool).removeprefix("column:"),
        attempts=parse_number(attempts, "attempts") if attempts and pool else None,
    )


def _reading(request: Request) -> ReadOptions:
    names = "encoding", *(f"{role}_column" for role in ROLES)
    typed: dict[str, Any] = {name: _typed(request, name) for name in names}
    return ReadOptions(**typed)


def _objects(holder: Mapping[str, Any], name: str) -> dict[str, dict[str, Any]]:
    found = holder.get(name) or {}
    if not isinstance(found, dict) or not all(isinstance(value, dict) for value in found.values()):
        raise InputError(name, "it is not an object of objects", "Give an object for each file's name")
    return found


def _typed(request: Request, name: str) -> str | None:
    """A field of a form, where empty means not given."""
    return request.text(name, "").strip() or None


ROUTES = [
    Route("POST", "files/audit", analysis=audit, long=True),
    Route("POST", "files/case", analysis=case, long=True),
    Route("POST", "files/report", analysis=report, long=True),
    Route("POST", "files/replay", analysis=replay, long=True),
]
