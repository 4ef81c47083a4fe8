"""Which faults could have turned a swipe into the wrong board or the wrong score.

A wrong board is explained line by line, as a slide and then new tiles, so that any known faults can occur together.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache, reduce
from itertools import accumulate, combinations, pairwise, product
from typing import NamedTuple

from exact2048.conformance.trial.blame import Explanation
from exact2048.conformance.trial.faults import Fault
from exact2048.rules import Direction, Slide
from exact2048.rules.board import Rows, read_lines, slide_line
from exact2048.rules.limits import TILES

Line = tuple[int, ...]

SPAWNED = (2, 4)
_MANY = 2
"""More new tiles than this are no other fault than this many."""


class _Story(NamedTuple):
    """One way in which some lines could have come to be as they are."""

    faults: Explanation
    new_tiles: int
    moved: bool


def board_explanations(slide: Slide, got: Rows) -> frozenset[Explanation]:
    """The sets of known faults that could give `got`, which is not what the rule gives."""
    found = {frozenset([Fault.ACROSS_LINES])} if _merged_across(slide, got) else set()
    for way in Direction:
        start = _Story(frozenset([] if way == slide.direction else [Fault.WRONG_WAY]), 0, moved=False)
        stories = map(_line_stories, read_lines(slide.before.rows, way), read_lines(got, way))
        found |= _completed(reduce(_joined, stories, frozenset([start])), is_blocked=not slide.moved)
    return frozenset(one for one in found if not any(other < one for other in found))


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
    return [fault for fault, fits in known.items() if fits] or [Fault.OTHER_SCORE]


@lru_cache(maxsize=2**12)
def _completed(stories: frozenset[_Story], *, is_blocked: bool) -> set[Explanation]:
    """Add what the number of new tiles takes. A game whose own slide moved nothing need not deal one."""
    found = set()
    for faults, new_tiles, moved in stories:
        if is_blocked and not moved:
            found.add(faults - {Fault.OVERWRITES} | {Fault.BLOCKED_SPAWN} if new_tiles else faults)  # it may be full
        elif not moved or Fault.IGNORED not in faults:
            wrong_count = {0: [Fault.NO_SPAWN] if moved and not is_blocked else [], _MANY: [Fault.EXTRA_SPAWN]}
            found.add(faults.union(wrong_count.get(new_tiles, [])))
    return found


@lru_cache(maxsize=2**14)
def _joined(firsts: frozenset[_Story], seconds: frozenset[_Story]) -> frozenset[_Story]:
    return _simplest(
        _Story(one.faults | other.faults, min(one.new_tiles + other.new_tiles, _MANY), one.moved or other.moved)
        for one, other in product(firsts, seconds)
    )


def _simplest(stories: Iterable[_Story]) -> frozenset[_Story]:
    found = set(stories)
    return frozenset(one for one in found if not any(other[1:] == one[1:] and other[0] < one[0] for other in found))


@lru_cache(maxsize=2**16)
def _line_stories(line: Line, got: Line) -> frozenset[_Story]:
    stories: list[_Story] = []
    right = slide_line(line).tiles
    for slid, places in _before_new_tiles(line, got):
        spawning = {Fault.OVERWRITES for place in places if slid[place]}
        spawning |= {Fault.ODD_VALUE for place in places if got[place] not in SPAWNED}
        count = min(len(places), _MANY)
        stories += (_Story(frozenset(spawning | one), count, slid != line) for one in _slide_faults(line, slid))
    if (added := sum(got) - sum(line)) in TILES:
        spawning = {Fault.SPAWNS_FIRST} if added in SPAWNED else {Fault.SPAWNS_FIRST, Fault.ODD_VALUE}
        for dealt in (_with(line, {place: added}) for place, tile in enumerate(line) if not tile):
            stories += (_Story(frozenset(spawning | one), 1, right != line) for one in _slide_faults(dealt, got))
    return _simplest(stories)


def _before_new_tiles(line: Line, got: Line) -> Iterator[tuple[Line, tuple[int, ...]]]:
    """What a slide of `line` could have left, with the places in which new tiles then made `got` of it."""
    right, filled = slide_line(line).tiles, [place for place, tile in enumerate(got) if tile]
    if all(got[place] in TILES for place, tile in enumerate(right) if tile):
        yield right, tuple(place for place in filled if got[place] != right[place])
    for places in (places for count in range(_MANY + 1) for places in combinations(filled, count)):
        # A slide keeps the sum of a line, so this much lay under the new tiles.
        covered = sum(line) - sum(got) + sum(got[place] for place in places)
        lowest = covered & -covered
        for olds in product({0, *TILES.intersection([lowest, covered - lowest, covered // 2])}, repeat=len(places)):
            if sum(olds) == covered:
                yield _with(got, dict(zip(places, olds, strict=True))), places


def _with(line: Line, tiles: dict[int, int]) -> Line:
    return tuple(tiles.get(place, tile) for place, tile in enumerate(line))


@lru_cache(maxsize=2**16)
def _slide_faults(line: Line, slid: Line) -> list[set[Fault]]:
    """The sets of faults that could slide `line` to `slid`, which has the same sum."""
    right, before, after = slide_line(line).tiles, list(filter(None, line)), list(filter(None, slid))
    if slid == right:
        return [set()]
    if len(after) > len(before) or not TILES.issuperset(after):
        return []
    found = [{Fault.IGNORED}] if slid == line else []
    merged_twice = set() if _merged_once(before, after) else {Fault.CASCADE}
    if not all(slid[: len(after)]):
        return [*found, {Fault.STOPS_SHORT, *merged_twice}]
    # Tiles that keep their order merge in runs, and the running sums tell which run made which tile.
    sums = [0, *accumulate(before)]
    if not set(accumulate(after)) <= set(sums):
        return [{Fault.JUMPS, *merged_twice}]
    if any(end - start > 2 for start, end in pairwise([0, *map(sums.index, accumulate(after))])):
        return [{Fault.CASCADE}] if merged_twice else [{Fault.CASCADE}, {Fault.JUMPS}]
    if slid.count(0) == right.count(0):
        return [{Fault.WRONG_PAIR}]
    return [*found, {Fault.ONE_MERGE if len(after) == len(before) - 1 else Fault.MISSED_MERGE}]


def _merged_once(before: list[int], after: list[int]) -> bool:
    """Whether pairs of the tiles `before`, wherever they stood, can give the tiles `after`."""
    unmatched, made = Counter(before), Counter(after)
    for tile in sorted(made, reverse=True):
        unmatched[tile // 2] -= 2 * (made[tile] - unmatched.pop(tile, 0))
        if not 0 <= unmatched[tile // 2] <= before.count(tile // 2):
            return False
    return not any(unmatched.values())


def _merged_across(slide: Slide, got: Rows) -> bool:
    """Whether, one new tile apart, all that passed between neighbouring lines was a tile that both held."""
    befores, afters = (read_lines(rows, slide.direction) for rows in (slide.before.rows, got))
    surplus = list(accumulate(sum(after) - sum(before) for before, after in zip(befores, afters, strict=True)))

    def fits(dealt_in: int) -> bool:
        passed = [total - (surplus[-1] if number >= dealt_in else 0) for number, total in enumerate(surplus)]
        return any(passed) and all(
            abs(tile) in befores[number] and abs(tile) in befores[number + 1] and 2 * abs(tile) <= max(taker)
            for number, tile in enumerate(passed)
            if tile and (taker := afters[number if tile > 0 else number + 1])
        )

    return surplus[-1] in SPAWNED and any(fits(number) for number, line in enumerate(afters) if surplus[-1] in line)
