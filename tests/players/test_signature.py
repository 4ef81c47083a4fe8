"""One number for all that the search decides. A change that is meant to keep its games must keep this."""

import zlib

from exact2048 import Board
from exact2048.players import Effort, hint, play

SIGNATURE = 237_200_104
"""Taken from the first release."""


def test_the_search_plays_and_weighs_as_it_always_has():
    games = [play(4, 2048, max_moves=3000), play(4, 1, effort=Effort(depth=3)), play(3, 7), play(5, 9, max_moves=200)]
    facts = [(game.record.directions, game.score) for game in games]
    for text in ["8192,4096,1024,256/8,32,64,128/4,2,8,0/2,0,0,0", "2,4,8,16/4,8,16,32/0,16,32,64/128,128,4,2"]:
        found = hint(Board.parse(text))
        facts.append((list(found.values.values()), list(found.risks.values()), found.depth, found.nodes))
    assert zlib.crc32(repr(facts).encode()) == SIGNATURE
