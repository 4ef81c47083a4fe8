"""One number for all that each search decides. A change that is meant to keep its games must keep this."""

import zlib

from exact2048 import Board
from exact2048.players import Effort, hint, play

SIGNATURE = 644_722_190
"""Taken from a release that had no other search."""
LEARNED_SIGNATURE = 3_412_918_314
"""It changes with the weights."""


def signature(games, texts):
    facts = [(game.record.directions, game.score) for game in games]
    for text in texts:
        found = hint(Board.parse(text))
        facts.append((list(found.values.values()), list(found.risks.values()), found.depth, found.nodes))
    return zlib.crc32(repr(facts).encode())


def test_the_search_plays_and_weighs_as_it_always_has():
    games = [play(3, 7), play((3, 4), 1, effort=Effort(depth=3)), play(5, 9, max_moves=200)]
    assert signature(games, ["1024,256,64,16/8,32,64,128/4,2,0,0", "128,64,8/4,0,16/2,2,0"]) == SIGNATURE


def test_the_learned_player_plays_and_weighs_alike_on_every_cpu():
    games = [play(4, 2048, max_moves=3000), play(4, 1, effort=Effort(depth=2))]
    texts = ["8192,4096,1024,256/8,32,64,128/4,2,8,0/2,0,0,0", "2,4,8,16/4,8,16,32/0,16,32,64/128,128,4,2"]
    assert signature(games, texts) == LEARNED_SIGNATURE
