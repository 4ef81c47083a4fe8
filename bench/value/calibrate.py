"""Fit the 4x4 value to the default player's chances, and check the fit on other games.

    python bench/value/calibrate.py fit      # writes players/weights/chances.npz
    python bench/value/calibrate.py check    # prints the errors, and draws docs/images/chances.png

Positions come from strong, casual and random games. A move is made in each, and the default player plays on from there.
"""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import numpy as np

from exact2048 import Board, Game
from exact2048.players import Effort, weights
from exact2048.players.effort import PLAY
from exact2048.players.search import cells_of, searcher_for
from exact2048.players.search.arrays import slides
from exact2048.players.search.chances import BIN, BINS, RISING, Scale, chances_of, inputs, next_goals
from exact2048.players.search.searcher import SCALE

FIT_SEED, CHECK_SEED = 1_000, 2_000
KINDS = "strong", "casual", "random"
LEG, SHORT, HIDDEN = 20, 160, 24
NEVER = 60
"""The exponent of a target that no game makes."""


@cache
def searcher_of(thread, effort):
    return searcher_for((4, 4), effort)


def searcher(effort=PLAY):
    return searcher_of(threading.get_ident(), effort)


def on_two_cores(function, *columns):
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(function, *columns))


def values_of(boards):
    """As a hint finds them, with less effort."""
    answers = (searcher(Effort(nodes=3000)).answer(Board.from_exponents(one.reshape(4, 4))).values for one in boards)
    return np.array([[answer.get(move, np.nan) for move in range(4)] for answer in answers]) / SCALE


def swiped(board, move, random):
    after = slides(board[None])[0, move].copy()
    after[random.choice(np.flatnonzero(after == 0))] = 1 + (random.random() < 0.1)
    return after


def legal(boards):
    return (slides(boards) != boards[:, None]).any(axis=2)


def mass_from(boards, goals):
    tiles = 1 << boards.astype(np.int64)
    return (tiles * (tiles >= np.asarray(goals)[..., None])).sum(axis=-1)


def strong_game(seed, index):
    """The default player's board after every LEG moves, and its last."""
    board = cells_of(Game(4, seed, index).board)
    boards = [board.copy()]
    while len(searcher().play(board, seed, index, 2 + LEG * (len(boards) - 1), LEG, NEVER)):
        boards.append(board.copy())
    return np.array(boards)


def weak_games(count, kind, random):
    """Some positions of each game, most of them near its end. A casual player swipes at random now and then."""
    boards, found = np.zeros((count, 16), np.uint8), []
    boards[:, 5] = 1
    slips, history = np.ones(count) if kind == "random" else 10 ** random.uniform(-2.5, -0.3, count), []
    alive, ends = np.arange(count), np.zeros(count, int)
    while len(alive):
        history.append(boards.copy())
        now = boards[alive]
        values = searcher(Effort(depth=1)).search_each(now)
        slipped = random.random(len(alive)) < slips[alive]
        moves = np.where(slipped[:, None], np.where(values < 0, -1, random.random(values.shape)), values).argmax(axis=1)
        after, going = slides(now)[np.arange(len(now)), moves], values.max(axis=1) >= 0
        cells = (random.random(after.shape) + (after == 0)).argmax(axis=1)
        after[np.arange(len(after)), cells] = 1 + (random.random(len(after)) < 0.1)
        alive = alive[going]
        boards[alive], ends[alive] = after[going], len(history)
    for game, end in enumerate(ends):
        found += [history[max(end - int(end ** random.random()), 0)][game] for _ in range(4)]
    return np.array(found)


def trials(boards, random):
    """The boards that have a move, a move on each (the best, half of the time), and the values of all their moves."""
    boards = boards[legal(boards).any(axis=1)]
    values = values_of(boards)
    order = np.where(random.random((len(boards), 1)) < 0.5, values, values * 0 + random.random(values.shape))
    return boards, np.nanargmax(order, axis=1), values


def played_on(boards, moves, targets, most, random):
    """The boards at which the default player has made a target tile, has lost, or has made `most` moves."""

    def play(board, after, target, seed):
        if mass_from(after, target) == mass_from(board, target):
            searcher().play(after, seed, 0, 2, most, target.bit_length() - 1)
        return after

    afters = [swiped(board, move, random) for board, move in zip(boards, moves, strict=True)]
    return np.array(
        on_two_cores(play, boards, afters, targets.tolist(), random.integers(2**62, size=len(boards)).tolist())
    )


def goals_for(boards, random):
    """The next top tile, or for half of the boards another from 16 up to four times that."""
    usual = next_goals(boards)
    other = 1 << random.integers(4, np.log2(usual).astype(int) + 3)
    return np.where(random.random(len(boards)) < 0.5, usual, other)


def fitted(given, labels, scale, random, steps):
    """Adam, on the cross-entropy."""
    parts = [scale.first.copy(), scale.direct.copy(), scale.second.copy()]
    means, squares = [part * 0 for part in parts], [part * 0 for part in parts]
    for step in range(steps):
        rows = random.integers(len(given), size=512)
        some, (first, direct, second) = given[rows], parts
        hidden = np.tanh(some @ first)
        error = (1 / (1 + np.exp(-hidden @ second - some @ direct)) - labels[rows]) / len(rows)
        slopes = some.T @ (error[:, None] * second * (1 - hidden**2)), error @ some, error @ hidden
        for part, mean, square, slope in zip(parts, means, squares, slopes, strict=True):
            mean += 0.1 * (slope + 1e-5 * part - mean)
            square += 0.01 * (slope**2 - square)
            part -= 0.02 * (1 - step / steps) * mean / (np.sqrt(square) + 1e-8)
        # The first input falls without end as a goal gets farther, and so must the chance.
        for rising, least in (first[:RISING], 0), (direct[:RISING], 0.05), (direct[:1], 0.5), (second, 0):
            rising.clip(min=least, out=rising)
    return scale._replace(first=parts[0], direct=parts[1], second=parts[2])


def outcomes(indexes):
    """Every tenth board of some strong games, as `evidence` lists them, with its game's end."""
    games = on_two_cores(strong_game, [FIT_SEED] * len(indexes), indexes)
    boards = np.vstack([game[:-1:10] for game in games])
    finals = np.vstack([[game[-1]] * len(game[:-1:10]) for game in games])
    return boards, boards, np.nanmax(values_of(boards), axis=1), finals, np.zeros(len(boards))


def evidence(strong_games=50, weak=2500):
    """The usual values; and boards with a move's value, each with the board that play went on to and its value."""
    random = np.random.default_rng(FIT_SEED)
    games = on_two_cores(strong_game, [FIT_SEED] * strong_games, range(strong_games))
    strong, finals = np.vstack([game[:-1] for game in games]), np.vstack([[g[-1]] * (len(g) - 1) for g in games])
    best = np.nanmax(values_of(strong), axis=1)
    bins = (mass_from(strong, 2) // BIN).clip(max=BINS - 1)
    sums, counts = (np.convolve(np.bincount(bins, each, BINS), np.ones(3), "same") for each in (best, None))
    usual = np.interp(range(BINS), np.flatnonzero(counts > 2), sums[counts > 2] / counts[counts > 2]).round(4)

    # The strong games show their own outcomes. Other moves are played on for a short while, and the fit does the rest.
    some, risks = random.choice(len(strong), 5 * weak, replace=False), 1.02 - usual[bins]
    crowded = strong[random.choice(len(strong), 3 * weak, p=risks / risks.sum())]
    others = [crowded, weak_games(2 * weak, "casual", random), weak_games(weak, "random", random)]
    boards, moves, values = trials(np.vstack(others), random)
    ends, rows = played_on(boards, moves, np.full(len(boards), 2**NEVER), SHORT, random), np.arange(len(boards))
    whole = strong[some], strong[some], best[some], finals[some], np.zeros(len(some))
    short = boards, slides(boards)[rows, moves], values[rows, moves], ends, np.nan_to_num(values_of(ends)).max(axis=1)
    more = outcomes(range(strong_games, 4 * strong_games))
    return usual, [np.concatenate(parts) for parts in zip(whole, short, more, strict=True)]


def fit(usual, found):
    random = np.random.default_rng(FIT_SEED + 1)
    boards, afters, values, ends, end_values = (column.repeat(4, axis=0) for column in found)
    goals = goals_for(boards, random)
    open_ended = mass_from(afters, goals) == mass_from(boards, goals)
    made = mass_from(ends, goals) > mass_from(boards, goals)
    given, at_end = (
        inputs(*pair, goals, usual)[:, 0] for pair in [(boards, values[:, None]), (ends, end_values[:, None])]
    )
    width, rest = given.shape[-1], end_values
    scale = Scale(usual, random.normal(0, 0.5, (width, HIDDEN)), np.zeros(width), np.full(HIDDEN, 0.1))
    for _ in range(10):
        scale = fitted(given[open_ended], np.where(made, 1, rest)[open_ended], scale, random, 4000)
        odds = np.exp(np.tanh(at_end @ scale.first) @ scale.second + at_end @ scale.direct)
        rest = (end_values > 0) * odds / (1 + odds)
    np.savez_compressed(weights.FOLDER / "chances.npz", **scale._asdict())


def check(strong_games=12, each=(30, 400, 400), repeats=2):
    """Up to `each` positions of each kind for each tenth of the range, and `repeats` games from each to its end."""
    random, columns = np.random.default_rng(CHECK_SEED), []
    strong = np.vstack(on_two_cores(strong_game, [CHECK_SEED] * strong_games, range(strong_games)))
    for kind, name in enumerate(KINDS):
        boards, moves, values = trials(weak_games(7000, name, random) if kind else strong, random)
        goals = next_goals(boards)
        stated = chances_of(boards, values, goals)[np.arange(len(boards)), moves]
        rows = np.concatenate(
            [random.permutation(np.flatnonzero(stated * 10 // 1 == tenth))[: each[kind]] for tenth in range(10)]
        )
        boards, moves, goals = boards[rows], moves[rows], goals[rows]
        ends = [played_on(boards, moves, goals, 2**16, random) for _ in range(repeats)]
        made = np.mean([mass_from(end, goals) > mass_from(boards, goals) for end in ends], axis=0)
        columns.append([np.full(len(rows), kind), stated[rows], made])
    report(*np.hstack(columns), repeats)


def report(kinds, stated, made, repeats):
    from matplotlib.figure import Figure

    tenths = [stated * 10 // 1 == tenth for tenth in range(10)]
    points = np.array([(stated[at].mean(), made[at].mean(), 1.96 * made[at].std() / at.sum() ** 0.5) for at in tenths])
    print(f"{len(stated):,} positions, each played on {repeats} times.")
    for at, (said, share, margin) in zip(tenths, points, strict=True):
        print(f"{at.sum():5} positions: stated {said:6.1%}, made {share:6.1%} ± {margin:.1%}")
    # The luck of a few games adds to the squared error, by an amount that they also show.
    squares = (made - stated) ** 2 - made * (1 - made) / (repeats - 1)
    for name, at in [*((name, kinds == kind) for kind, name in enumerate(KINDS)), ("all", kinds >= 0)]:
        square, bias = max(squares[at].mean(), 0), (made - stated)[at].mean()
        scaled = (square / (stated * (1 - stated))[at].mean()) ** 0.5
        print(f"{name}: {at.sum()} positions, bias {bias:+.1%}, typical error {square**0.5:.1%} = {scaled:.2f} √p(1-p)")
    figure = Figure(figsize=(4, 4), layout="constrained")
    axes = figure.add_subplot(xlabel="Chance stated (%)", ylabel="Share of games that made the goal (%)")
    axes.fill_between([0, 100], [-3, 97], [3, 103], color="0.88", label="Within 3 points")
    axes.errorbar(*(100 * points.T), fmt="o", markersize=4, label="Each tenth, with its 95% interval")
    axes.set(xlim=(0, 100), ylim=(0, 100))
    axes.legend(frameon=False, loc="upper left", fontsize=9)
    figure.savefig(Path(__file__).parents[2] / "docs" / "images" / "chances.png", dpi=110)


if __name__ == "__main__":
    {"fit": lambda: fit(*evidence()), "check": check}[sys.argv[1]]()
