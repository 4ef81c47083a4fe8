"""Plain recursions over `rules`, with no table of lines, no symmetry and no compiled code."""

import math
import random
from functools import cache
from itertools import pairwise

from exact2048 import Board, Game
from exact2048.records import Record


def spawns(board):
    cells = board.empty_cells()
    return [
        (board.place(cell, tile), tile, chance / len(cells)) for cell in cells for tile, chance in [(2, 0.9), (4, 0.1)]
    ]


def slides(board):
    return [board.slide(way) for way in board.legal_moves()]


def mirrors(board):
    return [Board(row[::across] for row in board.rows[::down]) for across in (1, -1) for down in (1, -1)]


def transposed(board):
    return Board(zip(*board.rows, strict=True))


@cache
def look(board, weights):
    sets = board.exponents, transposed(board).exponents
    return sum(_line_look(line, min(number, 3), weights) for lines in sets for number, line in enumerate(lines))


@cache
def _line_look(line, kind, weights):
    heights = [weights.size[line[0]]]
    for tile in line:
        heights.append(weights.size[tile] if tile else weights.hole * heights[-1])
    rises = sum(max(b - a, 0) for a, b in pairwise(heights))
    falls = sum(max(a - b, 0) for a, b in pairwise(heights))
    value = sum(weights.place[kind] * weights.size[tile] - weights.cost[tile] for tile in line)
    for a, b in pairwise(filter(None, line)):
        value -= weights.gap * abs(a - b)
        value += (a == b) * (weights.pair + weights.pair_size * weights.size[a])
        value += (abs(a - b) == 1) * weights.chain * weights.size[min(a, b)]
    value -= weights.rise[kind] * rises + weights.fall[kind] * falls + weights.zigzag[kind] * min(rises, falls)
    return math.floor(value)


def expectimax(board, depth, weights):
    stake = weights.floor + sum(weights.size[tile] for row in board.exponents for tile in row)
    now = max(look(image, weights) for image in mirrors(board))
    loss, margin = now - weights.loss * stake, weights.slack + weights.margin * stake

    @cache
    def after_move(board, left):
        if left <= 0:
            return look(board, weights)
        return sum(chance * after_spawn(child, left - tile // 2) for child, tile, chance in spawns(board))

    def after_spawn(board, left):
        best, last_look = -math.inf, None
        for child in sorted((slide.board for slide in slides(board)), key=lambda child: -look(child, weights)):
            if look(child, weights) + margin > best or look(child, weights) == last_look:
                best, last_look = max(best, after_move(child, left)), look(child, weights)
        return max(best, loss)

    homes = {
        slide.direction: max(mirrors(slide.board), key=lambda image: look(image, weights)) for slide in slides(board)
    }
    return {way: 100 * (max(after_move(home, depth - 1), loss) - loss) / (now - loss) for way, home in homes.items()}


@cache
def risks(board, horizon):
    def after_spawn(child):
        return 1 if child.over else min(risks(child, horizon - 1).values()) if horizon > 1 else 0

    return {
        s.direction: sum(chance * after_spawn(child) for child, _, chance in spawns(s.board)) for s in slides(board)
    }


@cache
def points_to_come(board):
    return {slide.direction: slide.gain + _points_after(slide.board) for slide in slides(board)}


@cache
def _points_after(board):
    return sum(chance * max(points_to_come(child).values(), default=0) for child, _, chance in spawns(board))


@cache
def chance_of(tile, board):
    if max(board.tiles) >= tile:
        return 1
    tries = (sum(chance * chance_of(tile, child) for child, _, chance in spawns(s.board)) for s in slides(board))
    return max(tries, default=0)


def openings(size):
    return [(board, p * q) for first, _, p in spawns(Board.empty(size)) for board, _, q in spawns(first)]


def reachable(size):
    found = waiting = {board for board, _ in openings(size)}
    while waiting:
        waiting = {child for board in waiting for s in slides(board) for child, _, _ in spawns(s.board)} - found
        found = found | waiting
    return found


def random_game(size, seed):
    game, chance = Game(size, seed), random.Random(seed)
    while not game.over:
        game.move(chance.choice(game.board.legal_moves()))
    return game


def replayed(record):
    """The seeded game that has the record's moves."""
    game = Game(record.size, record.seed, record.index)
    for direction in record.directions:
        assert game.move(direction)
    return game


def record_from(text, *moves):
    """A record with a custom start. A move is a direction, its spawn's cell, and 1 for a 4."""
    board = Board.parse(text)
    directions, cells, fours = (bytes(move[part] for move in moves) for part in range(3))
    return Record(board.size, start=board, directions=directions, cells=cells, fours=fours)


@cache
def formation_chances(board, walls, targets, goal):
    """The walls must differ from each other, and be too large for any other tile to merge with them."""

    def tiles(board):
        return [tile for row in board.rows for tile in row]

    def after_move(after):
        if any(tiles(after)[cell] == goal for cell in targets):
            return 1
        room = goal + 96 - sum(tile for cell, tile in enumerate(tiles(after)) if cell not in walls)
        return sum(
            chance * max(formation_chances(child, walls, targets, goal).values(), default=0)
            for child, tile, chance in spawns(after)
            if tile <= room
        )

    kept = [slide for slide in slides(board) if all(tiles(slide.board)[cell] == tiles(board)[cell] for cell in walls)]
    return {slide.direction: after_move(slide.board) for slide in kept}
