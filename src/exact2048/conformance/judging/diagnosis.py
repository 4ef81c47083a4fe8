"""Which faults could have turned a swipe into the wrong board or the wrong score."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, pairwise

from exact2048.conformance.judging.faults import Fault
from exact2048.conformance.protocol import Rows, differences, lies_under
from exact2048.rules import Direction, Slide
from exact2048.rules.board import lines, slide_line

Line = tuple[int, ...]

SPAWNED = (2, 4)
BEYOND_A_BYTE = 256
_GRAVEST_FIRST = (
    Fault.JUMPS,
    Fault.STOPS_SHORT,
    Fault.CASCADE,
    Fault.WRONG_PAIR,
    Fault.MISSED_MERGE,
    Fault.ONE_MERGE,
)


def read_lines(rows: Rows, direction: Direction) -> list[Line]:
    size = len(rows), len(rows[0])
    return [tuple([rows[row][column] for row, column in cells]) for cells in lines(size, direction)]


@lru_cache(maxsize=2**16)
def needs_guard(line: Line) -> bool:
    """Whether a tile that this line's slide makes comes to rest beside its equal."""
    return any(first and first == second for first, second in pairwise(slide_line(line).tiles))


def board_suspects(slide: Slide, got: Rows) -> list[Fault]:
    """The faults that could give `got`, which is not what the rule gives. The likeliest comes first."""
    changed = differences(slide.board, got)
    added = sum(map(sum, got)) - sum(slide.board.tiles)
    suspects = []
    if slide_was_right := lies_under(slide.board, got):
        suspects.append(_spawn_fault(slide, len(changed)))
    elif max(slide.board.tiles) >= BEYOND_A_BYTE:
        suspects.append(Fault.OVERFLOW)
    if got == slide.before.rows:
        suspects.append(Fault.IGNORED)
    # A new 2 on top of an old one looks like no spawn at all.
    replaced = [tile for cell, tile in changed if slide.board[cell]] if changed else slide.board.tiles
    if len(changed) <= 1 and set(replaced) & set(SPAWNED):
        suspects.append(Fault.OVERWRITES if slide.moved else Fault.BLOCKED_SPAWN)
    if added in SPAWNED and _spawned_first(slide, got, added):
        suspects.append(Fault.SPAWNS_FIRST)
    if added == 0 or added in SPAWNED:
        suspects += dict.fromkeys(fault for slid in _without(got, added) for fault in _slide_faults(slide, slid))
    # A new tile in the place of one that went astray makes a wrong slide look right.
    if set(suspects) <= {Fault.OVERFLOW} or (slide_was_right and added in SPAWNED and added in slide.board.tiles):
        suspects.append(Fault.OTHER_SLIDE)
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


def _without(rows: Rows, tile: int) -> Iterator[Rows]:
    """The boards that could have been there before `tile` was spawned."""
    if not tile:
        yield rows
        return
    for number, row in enumerate(rows):
        for place in range(len(row)):
            if row[place] == tile:
                yield (*rows[:number], (*row[:place], 0, *row[place + 1 :]), *rows[number + 1 :])


def _slide_faults(slide: Slide, slid: Rows) -> Iterator[Fault]:
    if slid == slide.board.rows:
        return
    for way in Direction:
        if way != slide.direction and all(slide_line(line).tiles == new for line, new in _paired(slide, slid, way)):
            yield Fault.WRONG_WAY
    faults = {_line_fault(line, new) for line, new in _paired(slide, slid, slide.direction)}
    if Fault.OTHER_SLIDE not in faults:
        yield (gravest := next(fault for fault in _GRAVEST_FIRST if fault in faults))
        if gravest is Fault.ONE_MERGE:
            yield Fault.MISSED_MERGE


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
