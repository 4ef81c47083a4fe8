"""The first thing in a record that cannot have happened."""

from typing import Any, NamedTuple

import numpy as np

from exact2048.errors import InputError
from exact2048.records.playback.stepping import Bytes, States
from exact2048.records.playback.timeline import Timeline
from exact2048.records.record import Record
from exact2048.rules import Board, Direction, Game, Spawn
from exact2048.rules.limits import Size, board_size
from exact2048.rules.seeds import WORD, spawn_draws, spawn_words
from exact2048.rules.spawn import OPENING_TILES, TWO_BELOW, choose_spawn
from exact2048.text import counted


class Violation(NamedTuple):
    move: int
    """Counted from 1 among the moves that stand. The opening is move 0."""
    state: int
    """The last state that can be trusted."""
    reason: str
    position: int | None = None
    """Where a move is at fault, its place among the recorded moves, counted from 0."""
    stated: Board | None = None
    """Where the file shows a board that its moves do not give, that board."""


def board_of(exponents: Bytes, size: Size) -> Board:
    return Board.from_exponents(exponents.reshape(size).tolist())


def first_board(record: Record) -> Board:
    """The custom start, or the board with the opening tiles."""
    rows, columns = size = record.start.size if record.start else board_size(record.size)
    spawns_fit = all(0 <= r < rows and 0 <= c < columns and tile in (2, 4) for (r, c), tile in record.opening)
    if size != record.size or not spawns_fit or (record.start and record.opening):
        raise InputError("", "its start does not fit its board", "Give opening tiles or a start, of the record's size")
    grid = [[0] * columns for _ in range(rows)]
    for (row, column), tile in record.opening:
        grid[row][column] = tile
    return record.start or Board(grid)


def opening_fault(record: Record) -> Violation | None:
    cells = [spawn.cell for spawn in record.opening]
    for spawn in record.opening:
        if cells.count(spawn.cell) > 1:
            return Violation(0, 0, f"Two opening tiles are on one cell, {_cell(spawn)}.")
    if record.seed is not None and record.opening:
        drawn = Game(record.size, record.seed, record.index).opening
        if record.opening != drawn:
            return Violation(0, 0, f"The opening is not its seed's, which has {' and '.join(map(_spawn, drawn))}.")
    return None


def first_fault(record: Record, tree: Timeline, states: States) -> Violation | None:
    """After a sound opening: a spawn that is not the seed's, a stated board that is wrong, a bad move or a bad undo."""
    trusted = _seeded_moves(record, tree, states)
    for after, undos, stated, jump in record.checkpoints:
        if after <= trusted and undos <= len(tree.landings):
            state = tree.landings[undos - 1] if undos and record.undos[undos - 1].after == after else after
            if (replayed := board_of(states.boards[state], record.size)) != stated:
                move = int(tree.depths[state])
                if jump:
                    return Violation(move, int(tree.parents[state - 1]), jump, stated=stated)
                reason = f"After move {move:,} the file shows {stated}, but its moves give {replayed}."
                return Violation(move, state, reason, stated=stated)
    if trusted < len(tree.parents) - 1:
        return _move_fault(record, tree, states, trusted)
    if len(tree.landings) < len(record.undos):
        state, steps = int(tree.parents[-1]), record.undos[len(tree.landings)].steps
        standing = int(tree.depths[state])
        reason = f"An undo takes back {counted(steps, 'move')}, but the game has only {standing:,} at that point."
        return Violation(standing + 1, state, reason)
    return None


def _move_fault(record: Record, tree: Timeline, states: States, position: int) -> Violation:
    """The reference rules say what is wrong with a move that the fast path refused."""
    state = int(tree.parents[position])
    move, spawn = int(tree.depths[state]) + 1, record.spawn(position)
    slide = board_of(states.boards[state], record.size).slide(Direction(record.directions[position]))
    if slide.before.over:
        what = "comes after the game was over"
    elif not slide.moved:
        what = "changes nothing, so no tile may spawn"
    elif taken := slide.board[spawn.cell]:
        what = f"is followed by {_spawn(spawn)}, but the swipe left a tile there, of {taken}"
    else:
        assert record.seed is not None
        drawn = choose_spawn(slide.board, *spawn_draws(record.seed, record.index, OPENING_TILES + move - 1))
        what = f"is followed by {_spawn(spawn)}, but the record's seed gives {_spawn(drawn)}"
    recorded = "" if position + 1 == move else f"; number {position + 1:,} if undone moves are counted"
    return Violation(move, state, f"Move {move:,} ({slide.direction.word}{recorded}) {what}.", position)


def _seeded_moves(record: Record, tree: Timeline, states: States) -> int:
    """How many moves come before a spawn that is not the seed's. This is `choose_spawn`, for all spawns at once."""
    if record.seed is None:
        return states.last
    numbers: Any = tree.depths[1 : states.last + 1].astype(np.int64) + OPENING_TILES - 1
    value_words, cell_words = spawn_words(record.seed, record.index, numbers)
    _, cells, fours = states.moves
    order = np.arange(states.boards.shape[1]).reshape(record.size[::-1]).T.ravel()  # column by column
    still_empty = states.boards[1:] == 0
    ranks = np.count_nonzero(still_empty & (order < order[cells, None]), axis=1)
    wrong_cell = ranks != cell_words * (np.count_nonzero(still_empty, axis=1) + 1) // WORD
    wrong = wrong_cell | (fours == (value_words / WORD < TWO_BELOW))
    return int(wrong.argmax()) if wrong.any() else states.last


def _cell(spawn: Spawn) -> str:
    return f"row {spawn.cell[0] + 1}, column {spawn.cell[1] + 1}"


def _spawn(spawn: Spawn) -> str:
    return f"a {spawn.tile} in {_cell(spawn)}"
