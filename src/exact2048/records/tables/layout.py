"""How a table is read: which of its columns holds what."""

import re
from collections.abc import Iterator
from dataclasses import replace

from exact2048.records.document import ROLES, Layout
from exact2048.records.tables import cells, headings
from exact2048.records.tables.boards import board_in
from exact2048.records.tables.columns import MEANS, Column, hold_exponents, series_in
from exact2048.records.tables.header import Header
from exact2048.records.tables.headings import Fit, says
from exact2048.rules.identity import FOUR_COST, Terms
from exact2048.text import quoted

Places = dict[str, tuple[int, ...]]

_SCALED = re.compile(r"(?i)thousand|million|[(\[ _][km]\b|[x×'’ (]1?,?000s?\b")


def layout_of(header: Header) -> Layout:
    options, columns = header.options, header.columns
    size = "" if header.fits("size") else cells.size_in(options.size_column or "")
    places: Places = {role: tuple(header.fits(role)) for role in ROLES if options.column(role)}
    for role, found in places.items():
        if not found and options.column(role) != "none" and not (role == "size" and size):
            raise header.refusal(f"--{role}-column", f"the table has no column {quoted(options.column(role))}")
    layout = replace(header.blank_layout(), stated=frozenset(places), size=size or cells.size_in(header.title))

    for role in "board", "tile", "size", "moves":
        _choose(places, role, header.fits(role))
    _choose(places, "start", {column.at: Fit.NAME for column in columns if column.name.lower() == "start"})
    _widen(places, "board", series_in(columns), layout)
    _widen(places, "replay", _replays(columns), layout)
    unnamed = (c.at for c in reversed(columns) if not c.says("start|initial|previous") and c.has_boards())
    if not places["board"] and "board" not in layout.stated and (at := next(unnamed, None)) is not None:
        places["board"] = (at,)
    tiled = [columns[at] for at in places["board"] or places["tile"]]
    said = options.exponents or any(re.search("(?i)exponent|log_?2", column.heading) for column in tiled)
    remarks = ["The tiles were read as exponents, with 11 for 2048."] if not said and hold_exponents(tiled) else []
    layout = replace(layout, places=places, exponents=said or bool(remarks))

    scores = places["score"] if "score" in places else _scores(header, layout)
    places["score"] = scores[:1]
    if not scores and not places["replay"]:
        raise header.refusal(f"row {layout.row}", "the header has a board column but no score column")
    # Under a heading in any language, the names are the first words in a row.
    names = {column.at: Fit.PHRASE for column in columns[: min(scores, default=0)] if column.has_names()}
    _choose(places, "player", header.fits("player") or names)
    if scores and places["moves"] and "moves" not in layout.stated and _counts_other_moves(header, layout):
        remarks.append(
            f"The column {quoted(layout.names[places.pop('moves')[0]])} was left out, since most of its counts "
            "do not fit their boards. Many programs count blocked swipes too."
        )
    layout = replace(layout, places={role: found for role, found in places.items() if found})
    return replace(layout, rivals=scores[1:], remarks=tuple(remarks), doubt=_doubt(layout))


def _choose(places: Places, role: str, fits: dict[int, Fit]) -> None:
    """The first of the plainest columns that have no role yet."""
    free = [at for at in fits if not any(at in taken for taken in places.values())]
    places.setdefault(role, (max(free, key=fits.__getitem__),) if free else ())


def _widen(places: Places, role: str, group: tuple[int, ...], layout: Layout) -> None:
    """A role that several columns hold together is stated by any of them."""
    chosen = places.setdefault(role, ())
    if set(chosen).intersection(group) or not (chosen or role in layout.stated):
        places[role] = group


def _replays(columns: list[Column]) -> tuple[int, ...]:
    """An audit's own table names files that have been judged."""
    is_own = {"file", "verdict", "reasons"} <= {column.name for column in columns}
    return () if is_own else tuple(column.at for column in columns if column.fit("replay"))


def _scores(header: Header, layout: Layout) -> tuple[int, ...]:
    """The columns that could be the score, the likeliest first. A plain heading decides, and otherwise the cells do."""
    named = {column.at: headings.fit(column.heading, "score") for column in header.columns}
    fits = header.fits("score") or {at: fit for at, fit in named.items() if fit} or named
    ranks = {}
    for at in sorted(fits.keys() - {at for found in layout.places.values() for at in found}):
        share = sum(_is_near(*game) for game in _games(header, layout, at)) / max(len(header.below), 1)
        if fits[at] or (layout.places["board"] and share > 1 / 2):
            of_one_game = not (says(layout.names[at], MEANS) or _SCALED.search(layout.names[at]))
            ranks[at] = of_one_game, fits[at] >= Fit.QUALIFIED, share > 1 / 2, fits[at], share
    order = sorted(ranks, key=ranks.__getitem__, reverse=True)
    if order and not ranks[order[0]][0]:
        cause = f"the column {quoted(layout.names[order[0]])} holds averages or rounded scores, which prove nothing"
        raise header.refusal("", f"{cause}, and no other was found to hold the score of one game")
    if len(order) > 1 and ranks[order[0]] == ranks[order[1]]:
        first, second = (f"{at + 1} ({quoted(header.row.cell(at))})" for at in order[:2])
        raise header.refusal(f"row {layout.row}", f"columns {first} and {second} could both be the score")
    return tuple(at for at in order if ranks[at][0])


def _games(header: Header, layout: Layout, column: int) -> Iterator[tuple[int, list[int]]]:
    """For each of the first rows, the number in `column`, or else -1, and the tiles beside it."""
    for row in header.below:
        board = board_in(layout, row, "")[0] if layout.places["board"] else ""
        lines = cells.tiles_in(board or "".join(map(row.cell, layout.places["tile"])), layout.exponents)
        number = cells.number_in(row.cell(column))
        yield -1 if number is None else number, [tile for line in lines for tile in line if tile]


def _is_near(score: int, tiles: list[int]) -> bool:
    """A rough test of a score, which only serves to choose among columns."""
    terms = Terms.of(tiles)
    most = terms.score(0) if len(tiles) > 1 else 4 * terms.total or score
    return (
        score % FOUR_COST == 0 and (terms.score(0) - terms.mass if tiles else cells.LEAST_REAL_SCORE) <= score <= most
    )


def _counts_other_moves(header: Header, layout: Layout) -> bool:
    scores, counts = (_games(header, layout, layout.places[role][0]) for role in ("score", "moves"))
    agree = [
        moves == Terms.of(tiles).moves(int(Terms.of(tiles).fours(score)))
        for (score, tiles), (moves, _) in zip(scores, counts, strict=True)
        if len(tiles) > 1 and moves >= 0 and _is_near(score, tiles)
    ]
    return len(agree) > 2 and 2 * sum(agree) < len(agree)


def _doubt(layout: Layout) -> str:
    """Why the score may not be that of the game which the rest of the row tells of."""
    score, tile = (layout.columns.get(role, "") for role in ("score", "tile"))
    if says(score, "total|sum|combined|overall"):
        return f"the column {quoted(score)} may add up several games"
    best_tile = says(tile, "best") and not says(score, "best|high|highest|top|max")
    counts_games = any(says(name, "games|attempts|plays") for name in layout.names)
    if "board" not in layout.places and (best_tile or counts_games or says(score, "last|latest|current")):
        return f"the column {quoted(score)} may be about another game than the rest of the row"
    return ""
