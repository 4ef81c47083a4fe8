"""Which faults could have turned a swipe into the wrong board or the wrong score."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, combinations_with_replacement, pairwise

from exact2048.conformance.judging.faults import Explanation, Fault
from exact2048.conformance.protocol import Rows, differences, lies_under
from exact2048.rules import Direction, Slide
from exact2048.rules.board import lines, slide_line
from exact2048.rules.limits import TILES

Line = tuple[int, ...]

SPAWNED = (2, 4)
BEYOND_A_BYTE = 256
_MERGING = (Fault.CASCADE, Fault.WRONG_PAIR, Fault.MISSED_MERGE, Fault.ONE_MERGE)
_GRAVEST_FIRST = (Fault.JUMPS, Fault.STOPS_SHORT, *_MERGING)


def read_lines(rows: Rows, direction: Direction) -> list[Line]:
    size = len(rows), len(rows[0])
    return [tuple([rows[row][column] for row, column in cells]) for cells in lines(size, direction)]


@lru_cache(maxsize=2**16)
def needs_guard(line: Line) -> bool:
    """Whether a tile that this line's slide makes comes to rest beside its equal."""
    return any(first and first == second for first, second in pairwise(slide_line(line).tiles))


def board_suspects(slide: Slide, got: Rows) -> list[Explanation]:
    """What could give `got`, which is not what the rule gives. The likeliest comes first."""
    changed = differences(slide.board, got)
    added = sum(map(sum, got)) - sum(slide.board.tiles)
    alone = []
    if slide_was_right := lies_under(slide.board, got):
        alone.append(_spawn_fault(slide, len(changed)))
    elif max(slide.board.tiles) >= BEYOND_A_BYTE:
        alone.append(Fault.OVERFLOW)
    if got == slide.before.rows:
        alone.append(Fault.IGNORED)
    # A new 2 on top of an old one looks like no spawn at all.
    replaced = [tile for cell, tile in changed if slide.board[cell]] if changed else slide.board.tiles
    if len(changed) <= 1 and set(replaced) & set(SPAWNED):
        alone.append(Fault.OVERWRITES if slide.moved else Fault.BLOCKED_SPAWN)
    if added in SPAWNED and _spawned_first(slide, got, added):
        alone.append(Fault.SPAWNS_FIRST)
    suspects: list[Explanation] = [(fault,) for fault in alone]
    if len(changed) == 1 and replaced and replaced[0] in TILES.difference(SPAWNED):
        suspects.append((Fault.OVERWRITES, Fault.ODD_VALUE, *[Fault.BLOCKED_SPAWN] * (not slide.moved)))
    if len(changed) == 2 and replaced and all(tile in SPAWNED for _, tile in changed):
        suspects.append((Fault.OVERWRITES, Fault.EXTRA_SPAWN))
    for slid, spawning in _before_spawning(got, added):
        # A game whose own slide moved nothing should deal nothing.
        blocked = (Fault.BLOCKED_SPAWN,) * (slid == slide.before.rows and slid != got)
        suspects += ((*sliding, *spawning, *blocked) for sliding in _slide_faults(slide, slid))
    suspects.sort(key=len)
    # A new tile in the place of one that went astray makes a wrong slide look right.
    is_known = any(len(suspect) == 1 and suspect != (Fault.OVERFLOW,) for suspect in suspects)
    if not is_known or (slide_was_right and added in SPAWNED and added in slide.board.tiles):
        suspects.append((Fault.OTHER_SLIDE,))
    return suspects


def tiles_made(slide: Slide) -> list[int]:
    return [2 * travel.tile for travel in slide.travels if travel.merged][::2]


def score_suspects(slide: Slide, got: Rows, gain: float) -> list[Fault]:
    made = tiles_made(slide)
    added = sum(map(sum, got)) - sum(slide.board.tiles)
    known = {
        Fault.HALF_SCORE: 2 * gain == slide.gain,
        Fault.ONE_MERGE_SCORED: bool(made) and min(made) <= gain < slide.gain and gain % min(made) == 0,
        Fault.SPAWN_SCORED: gain == slide.gain + added,
        Fault.EXPONENTS_SCORED: gain == sum(tile.bit_length() - 1 for tile in made),
        Fault.SCORE_WRAPS: (slide.gain - gain) % 2**16 == 0,
    }
    return [*(fault for fault, fits in known.items() if fits), Fault.OTHER_SCORE]


def _spawn_fault(slide: Slide, new_tiles: int) -> Fault:
    if not slide.moved:
        return Fault.BLOCKED_SPAWN
    return {0: Fault.NO_SPAWN, 1: Fault.ODD_VALUE}.get(new_tiles, Fault.EXTRA_SPAWN)


def _spawned_first(slide: Slide, got: Rows, tile: int) -> bool:
    pairs = _paired(slide, got, slide.direction)
    wrong = [(line, result) for line, result in pairs if slide_line(line).tiles != result]
    return len(wrong) == 1 and any(
        slide_line((*line[:place], tile, *line[place + 1 :])).tiles == result
        for line, result in wrong
        for place in range(len(line))
        if not line[place]
    )


def _before_spawning(got: Rows, added: int) -> Iterator[tuple[Rows, Explanation]]:
    """The boards that a slide could have left, if `added` then came as new tiles, and the faults that this takes."""
    if added == 0:
        yield got, ()
    elif added in TILES:
        yield from ((rows, () if added in SPAWNED else (Fault.ODD_VALUE,)) for rows in _replaced(got, added, 0))
    for first, second in combinations_with_replacement(SPAWNED, 2):
        if first + second == added:
            earlier = (rows for between in _replaced(got, first, 0) for rows in _replaced(between, second, 0))
            yield from ((rows, (Fault.EXTRA_SPAWN,)) for rows in dict.fromkeys(earlier))
    for tile in SPAWNED:
        if added and tile - added in TILES:
            yield from ((rows, (Fault.OVERWRITES,)) for rows in _replaced(got, tile, tile - added))


def _replaced(rows: Rows, old: int, new: int) -> Iterator[Rows]:
    for number, row in enumerate(rows):
        for place in range(len(row)):
            if row[place] == old:
                yield (*rows[:number], (*row[:place], new, *row[place + 1 :]), *rows[number + 1 :])


def _slide_faults(slide: Slide, slid: Rows) -> Iterator[Explanation]:
    if slid == slide.board.rows:
        return
    if slid == slide.before.rows:
        yield (Fault.IGNORED,)
    for way in Direction:
        if way != slide.direction:
            faults = {fault for line, new in _paired(slide, slid, way) if (fault := _line_fault(line, new))}
            if len(faults) < 2 and faults.issubset(_MERGING):
                yield (Fault.WRONG_WAY, *faults)
    faults = {fault for line, new in _paired(slide, slid, slide.direction) if (fault := _line_fault(line, new))}
    if Fault.OTHER_SLIDE not in faults:
        yield (gravest := next(fault for fault in _GRAVEST_FIRST if fault in faults),)
        if gravest is Fault.ONE_MERGE:
            yield (Fault.MISSED_MERGE,)
        if all(
            _merged_through(line) == tuple(filter(None, new)) for line, new in _paired(slide, slid, slide.direction)
        ):
            yield (Fault.JUMPS,)
    elif _merged_across(list(_paired(slide, slid, slide.direction))):
        yield (Fault.ACROSS_LINES,)


def _merged_through(line: Line) -> Line:
    """The tiles left if each merges with its next equal, whatever lies between. For 4,2,2,4 a cascade does that too."""
    waiting, rested = list(filter(None, line)), []
    while waiting:
        tile = waiting.pop(0)
        rested.append(tile + waiting.pop(waiting.index(tile)) if tile in waiting else tile)
    return tuple(rested)


def _merged_across(pairs: list[tuple[Line, Line]]) -> bool:
    """Whether all that passed between neighbouring lines was a tile that both held, and that doubled as it came."""
    passed = accumulate(sum(new) - sum(line) for line, new in pairs)
    return all(
        not tile
        or (
            abs(tile) in first[0]
            and abs(tile) in second[0]
            and 2 * abs(tile) <= max((first if tile > 0 else second)[1])
        )
        for tile, (first, second) in zip(passed, pairwise(pairs), strict=False)
    )


def _paired(slide: Slide, slid: Rows, direction: Direction) -> Iterator[tuple[Line, Line]]:
    return zip(read_lines(slide.before.rows, direction), read_lines(slid, direction), strict=True)


@lru_cache(maxsize=2**16)
def _line_fault(line: Line, got: Line) -> Fault | None:
    """Tiles that keep their order merge in runs, and the running sums tell which run made which tile."""
    right = slide_line(line).tiles
    if got == right:
        return None
    if sum(got) != sum(line):
        return Fault.OTHER_SLIDE
    sums, tiles = list(accumulate(filter(None, line))), list(filter(None, got))
    if not all(got[: len(tiles)]):
        return Fault.STOPS_SHORT
    if not set(accumulate(tiles)) <= set(sums):
        return Fault.JUMPS
    ends = [0, *(sums.index(total) + 1 for total in accumulate(tiles))]
    if any(end - start > 2 for start, end in pairwise(ends)):
        return Fault.CASCADE
    if got.count(0) == right.count(0):
        return Fault.WRONG_PAIR
    return Fault.ONE_MERGE if len(tiles) == len(sums) - 1 else Fault.MISSED_MERGE
