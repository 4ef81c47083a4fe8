import json

from playwright.sync_api import expect

from exact2048 import Board, Game, records
from exact2048.api import File, Request
from exact2048.rules import policies

PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
MARKUP = "<img src=x onerror=alert(1)>"
SMALL_GAME = records.encode(records.Record.from_game(policies.play(Game(seed=3), "corner", 40))).data


def with_file(data, name="game", **fields):
    """A request for calling a route's function directly."""
    return Request(fields, (File(data, name),))


def original_save(board, score=0):
    """A position as the original stores it: columns first."""
    rows = Board.parse(board).rows
    size = range(len(rows))
    cells = [[(rows[y][x] and {"position": {"x": x, "y": y}, "value": rows[y][x]}) or None for y in size] for x in size]
    state = {"score": score, "over": False, "won": False, "keepPlaying": False}
    return json.dumps({"grid": {"size": len(rows), "cells": cells}, **state}).encode()


def start_from(library, board, score=0):
    return library.import_game(original_save(board, score), "save", seed=1)


def played(library, moves, seed=7, size=4):
    """A saved game with `moves` moves of the corner policy, and the same game by the rules alone."""
    view, game = library.new_game(size, seed), policies.play(Game(size, seed), "corner", moves)
    for direction, _ in game.history:
        view = library.move(view.id, view.revision, direction)
    return view, game


def cells_of(board):
    """What a screen reader finds in the cells of a drawn board."""
    board = Board.parse(board) if isinstance(board, str) else board
    return [str(tile or "empty") for row in board.rows for tile in row]


def expect_board(page, board, within="#field"):
    expect(page.locator(f"{within} .cell > :first-child")).to_have_text(cells_of(board))


def figure(within, label):
    """The numbers that stand under `label`."""
    return within.locator(f"dt:text-is('{label}') + dd")


def upload(page, files):
    """Choose `files`, which maps names to bytes, in the Audit view."""
    chosen = [{"name": name, "mimeType": "application/octet-stream", "buffer": data} for name, data in files.items()]
    page.locator("#audit-files").set_input_files(chosen)
