"""Between arrays, which hold board after board, and vectors, which hold one cell of many boards."""

from collections.abc import Sequence

from exact2048.kernels.vector.lanes import Code, Memory, Value, total, where

_SIDE = 16  # x86 shuffles bytes cheaply only within 16 of them, so vectors are transposed in squares of 16


def load_cells(code: Code, boards: Memory, cells: int) -> list[Value]:
    """Cell by cell, one vector of the boards that start at `boards`."""
    found, squares = [], code.lanes // _SIDE
    for first in range(0, cells, _SIDE):
        width = min(_SIDE, cells - first)
        widen = [min(byte, width - 1) for byte in range(_SIDE)]
        pieces = [boards.load(game * cells + first, width).shuffle(widen) for game in range(code.lanes)]
        found += _transposed([_joined(pieces[row * squares :][:squares]) for row in range(_SIDE)])[:width]
    # A row holds neighbouring boards, so that one load can fill it. That deals the games out among the squares.
    return [cell.shuffle([game % squares * _SIDE + game // squares for game in range(code.lanes)]) for cell in found]


def store_cells(code: Code, boards: Memory, cells: Sequence[Value], stride: int | None = None) -> None:
    """The reverse of `load_cells`. Boards start `stride` bytes apart, by default with no gap."""
    squares = code.lanes // _SIDE
    dealt = [lane % _SIDE * squares + lane // _SIDE for lane in range(code.lanes)]
    for first in range(0, len(cells), _SIDE):
        part = [cell.shuffle(dealt) for cell in cells[first : first + _SIDE]]
        rows = _transposed(part + [code.constant(8, 0)] * (_SIDE - len(part)))
        for game in range(code.lanes):
            row, square = divmod(game, squares)
            piece = rows[row].shuffle(range(square * _SIDE, square * _SIDE + len(part)))
            boards.store(game * (stride or len(cells)) + first, piece)


def store_flags(code: Code, flags: Memory, masks: Sequence[Value]) -> None:
    """Four masks as four bytes, 0 or 1, for each game."""
    up, right, down, left = (mask.to(8) for mask in masks)
    packed = (up | right << 1 | down << 2 | left << 3).to(32)
    # The product copies the four bits to places 0, 7, 14 and 21, which puts bit i at the foot of byte i.
    flags.viewed(32).store(0, packed * 0x204081 & 0x01010101)


def load_flag(code: Code, flags: Memory, which: Value) -> Value:
    """Of each game's four bytes, as `store_flags` wrote them, the one that `which` names."""
    # The product moves the foot of byte i to bit 24 + i, and nothing else into the top byte.
    bits = (flags.viewed(32).load(0, code.lanes) * 0x01020408 >> 24).to(8)
    bit = where(which & 1 != 0, 2, 1)
    return bits & where(which & 2 != 0, bit << 2, bit) != 0


def sum_of_byte_pairs(pairs: Sequence[tuple[Value, Value]]) -> Value:
    """The sum, in 16-bit lanes, of numbers that are given as their low and their high bytes."""
    lanes, half = pairs[0][0].lanes or 1, _SIDE // 2
    front, back = (
        total([low.shuffle(picks, high).reinterpret(16, lanes // 2) for low, high in pairs])
        for picks in _interleavings(lanes)
    )
    return front.shuffle(
        [game // _SIDE * half + game % half + game // half % 2 * lanes // 2 for game in range(lanes)], back
    )


def _interleavings(lanes: int) -> tuple[list[int], list[int]]:
    """The shuffles that interleave two vectors' first eight bytes of every sixteen, and their last eight."""
    half = _SIDE // 2
    low = [square + byte + other for square in range(0, lanes, _SIDE) for byte in range(half) for other in (0, lanes)]
    return low, [byte + half for byte in low]


def _joined(pieces: list[Value]) -> Value:
    while len(pieces) > 1:
        pieces = [a.shuffle(range(2 * (a.lanes or 1)), b) for a, b in zip(pieces[::2], pieces[1::2], strict=True)]
    return pieces[0]


def _transposed(rows: list[Value]) -> list[Value]:
    """Interleaving the first eight rows with the last eight, four times over, transposes each square."""
    half, interleavings = _SIDE // 2, _interleavings(rows[0].lanes or 1)
    for _ in range(4):
        rows = [rows[row].shuffle(picks, rows[row + half]) for row in range(half) for picks in interleavings]
    return rows
