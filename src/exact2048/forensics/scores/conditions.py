"""What the tiles and the score of every real game satisfy, whatever cells the tiles are in.

Each function named `..._faults` yields a sentence for each of its conditions that fails.
"""

from collections.abc import Iterator, Sequence
from functools import cache

from exact2048.forensics.scores.jams import best_scores_at_jams, jams_below
from exact2048.rules.identity import FOUR_COST, Terms
from exact2048.rules.limits import Size
from exact2048.rules.spawn import OPENING_TILES
from exact2048.text import counted

NO_WAY_HERE = "No move and spawn can lead to these tiles"
NOT_A_MULTIPLE = f"Every merge scores a multiple of {FOUR_COST}, so every score is a multiple of {FOUR_COST}."


def tile_faults(tiles: Sequence[int], size: Size) -> Iterator[str]:
    largest = 2 ** (size[0] * size[1] + 1)
    if max(tiles) > largest:
        yield f"No tile on a {size[0]}x{size[1]} board can exceed {largest}: there is no room to build {max(tiles)}."
    elif sum(tiles) > 2 * largest - 4:
        yield (
            f"These tiles add up to {sum(tiles):,}, but a {size[0]}x{size[1]} board is full, with no move left, "
            f"by the time that its tiles add up to {2 * largest - 4:,}."
        )


def score_faults(tiles: Sequence[int], terms: Terms, size: Size, score: int) -> Iterator[str]:
    if fault := identity_fault(terms, score):
        yield fault
        return
    implied = (terms.score(0) - score) // FOUR_COST
    fewest, most = possible_fours(tiles, size)
    if implied > most:
        yield (
            f"The score is too low. Each spawned 4 costs {FOUR_COST} points, so it would need "
            f"{counted(implied, 'spawned 4')}, but these tiles can have come from at most {most:,}."
        )
    elif terms.moves(implied) < 0:
        yield f"This would be a game of one spawn, but a game opens with {OPENING_TILES} tiles."
    elif implied < fewest and not any(tile_faults(tiles, size)):
        yield (
            f"The score is too high: it allows {counted(implied, 'spawned 4')}. On the way to these tiles a "
            f"{size[0]}x{size[1]} board jams, full of unequal tiles, unless a 4 spawns at the right moment. That "
            f"takes at least {counted(fewest, 'spawned 4')}, which caps the score at {terms.score(fewest):,}."
        )


def identity_fault(terms: Terms, score: int) -> str | None:
    """Why no whole number of spawned 4s gives this score, if none does."""
    if score > terms.score(0):
        return f"The score is too high: these tiles give {terms.score(0):,} even if no 4 ever spawned."
    if (terms.score(0) - score) % FOUR_COST:
        implied = float(terms.fours(score))
        return f"This score would need {implied:,} spawned 4s, which is not a whole number. {NOT_A_MULTIPLE}"
    return None


def possible_fours(tiles: Sequence[int], size: Size) -> tuple[int, int]:
    """The fewest and the most 4s that can have spawned. A 2 on the board was never part of a spawned 4."""
    mass = sum(tiles)
    return jams_below(mass, size[0] * size[1]), (mass - 2 * tiles.count(2)) // 4


@cache
def score_range(top_tile: int | None, size: Size) -> tuple[int, int]:
    """No game with this top tile, or on this board, scores less than the first or more than the second.

    The least is that of the top tile built from 4s alone. The most is that of the top tile as often as there is room
    to build it, one of every smaller tile from 4 up, and no spawned 4s.

    >>> score_range(None, (4, 4)), score_range(2048, (4, 4))
    ((0, 3932100), (18432, 159748))
    """
    cells = size[0] * size[1]
    cap = best_scores_at_jams(cells)[-1][1]
    if top_tile is None:
        return 0, cap
    power = top_tile.bit_length() - 1
    return max(0, (power - 2) * top_tile), min(cap, ((cells - power + 2) * (power - 1) + power - 3) * top_tile + 4)


def is_opening(tiles: Sequence[int], fours: int | None) -> bool:
    """Whether these tiles, with any 0s for empty cells, can be a game before its first move."""
    return len(tiles) - tiles.count(0) == OPENING_TILES and max(tiles) <= 4 and fours in (None, tiles.count(4))


def last_spawns(tiles: Sequence[int], size: Size, fours: int | None) -> tuple[int, ...]:
    """Which of 2 and 4 the latest spawn can have been, if `fours` 4s have spawned in all. 0s are empty cells.

    The spawn before it must still be there: a 2 as a 2 or a 4, and a 4 as a 4 or an 8.

    >>> last_spawns([64, 8, 4], (4, 4), 5), last_spawns([64, 8, 4], (4, 4), 1), last_spawns([64, 2], (4, 4), 5)
    ((4,), (), ())
    """
    fewest, most = possible_fours(tiles, size)
    if fours is not None and not fewest <= fours <= most:
        return ()
    twos, shown_fours, eight = tiles.count(2), tiles.count(4), 8 in tiles
    spawned_fours, room = most if fours is None else fours, most_twos(size)
    two = 0 < twos <= room and (twos > 1 or shown_fours or (eight and spawned_fours))
    four = shown_fours and spawned_fours and twos < room and (twos or shown_fours > 1 or (eight and spawned_fours != 1))
    return (2, 4) if two and four else (2,) if two else (4,) if four else ()


def last_spawn_faults(tiles: Sequence[int], size: Size, fours: int | None) -> Iterator[str]:
    if last_spawns(tiles, size, fours):
        return
    if 2 not in tiles and 4 not in tiles:
        why = "Every move ends with a new 2 or 4, but this board has neither."
    elif tiles.count(2) > most_twos(size):
        why = (
            f"A move merges 2s that stand side by side, so a {size[0]}x{size[1]} board never shows more than "
            f"{most_twos(size)} of them, and this one has {tiles.count(2)}."
        )
    elif not last_spawns(tiles, size, None):
        why = (
            "The newest tile is a 2 or a 4, and the tile that spawned one move earlier must still be there too, "
            "as a 2 or a 4, or merged into an 8. There is no such second tile."
        )
    else:
        why = (
            f"This score allows {counted(fours or 0, 'spawned 4')}, but the small tiles show that more of the last "
            "two spawns were 4s."
        )
    yield f"{NO_WAY_HERE}. {why}"


@cache
def most_twos(size: Size) -> int:
    """After a slide, no two 2s are neighbours along it. The spawn may add one more.

    >>> most_twos((4, 4))
    9
    """
    rows, columns = size
    return max(rows * ((columns + 1) // 2), columns * ((rows + 1) // 2)) + 1
