"""Expectimax with a hand-set rating, for boards other than 4x4, and the exact risk of losing on any board.

An *afterstate* is a board after a slide and before the spawn. Its value `left` moves from the horizon is the mean,
over every spawn, of the best move's value. Three things keep the tree small:

- A spawned 4 uses up two moves of depth. It is rare, and it adds the mass of two 2s, so a board that is reached
  either way has one depth and one entry in the transposition table.
- Moves are tried best-looking first, and one that looks worse than a value already found, by more than a margin,
  is not followed.
- The transposition table.

A value depends only on the board and the depth, and uses only + - * /, so it is the same on every CPU.

A recursive function must be called with the very types that it calls itself with, and never with a literal.
Otherwise Numba links the call at run time, and the code crashes when it is loaded from the cache.
"""
