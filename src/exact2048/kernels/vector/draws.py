"""The seed contract, for a vector of games.

The generator works on 32-bit lanes and the rule on bytes. Narrowing a vector in its natural order takes shuffles across
the whole register, which are slow. Shifts and masks are quick, but they deal the vector's four quarters out in turn,
like cards. `every_fourth` makes up for that, either on the words before or on the bytes afterwards.
"""

from typing import NamedTuple, Self

from exact2048.kernels import FOUR_FROM
from exact2048.kernels.vector.lanes import Value, either, where
from exact2048.rules.seeds import threefry

Key = tuple[Value, Value]
TWELFTHS = 12


def key_of(seed: Value, lanes: int) -> Key:
    return seed.to(32).spread(lanes), (seed >> 32).to(32).spread(lanes)


def words_of(key: Key, index: Value, number: Value) -> tuple[Value, Value]:
    """The value word and the cell word. The reference itself writes the code."""
    return threefry(key, (index, number))  # type: ignore[arg-type, return-value]


class Draw(NamedTuple):
    """The two words of a spawn, in the narrow pieces that the rule needs."""

    four: Value
    """0 for a 2, and 1 for a 4."""
    cell_high: Value
    cell_low: Value
    """The halves of the cell word: first for the even lanes of the dealt order, then for the odd ones."""
    luck: Value
    """The twelfth in which the value word's low half lies: all that a choice among 1 to 4 directions depends on."""
    dealt: bool = False
    """Whether the dealt order differs from the games' own."""

    @classmethod
    def of(cls, key: Key, index: Value, number: Value) -> Self:
        draw = cls.of_dealt(*words_of(key, index, number))
        return draw._replace(four=every_fourth(draw.four), luck=every_fourth(draw.luck), dealt=True)

    @classmethod
    def of_dealt(cls, value_word: Value, cell_word: Value) -> Self:
        """From words in the order of `every_fourth`. That is the quicker way, where a loop can keep them so."""
        quarters = [quarter >= FOUR_FROM for half in _split(value_word) for quarter in _split(half)]
        four = either([where(is_four, is_four.to(32).like(1 << 8 * byte), 0) for byte, is_four in enumerate(quarters)])
        low = _low_half(value_word)
        luck = _high_half(_high_product(low, low.like(TWELFTHS << 8)))
        return cls(four.reinterpret(8, value_word.lanes), _high_half(cell_word), _low_half(cell_word), luck)

    def rank(self, count: Value) -> Value:
        """floor(cell word * count / 2**32), exactly, in 16-bit lanes."""
        lanes = count.lanes or 1
        if self.dealt:
            count = count.shuffle([lane % 4 * lanes // 4 + lane // 4 for lane in range(lanes)])
        pairs = count.reinterpret(16, lanes // 2)
        count = (pairs << 8).shuffle(range(lanes), pairs & 0xFF00)  # times 256, in the order of the cell word
        middle = self.cell_high * count
        carry = middle + _high_product(self.cell_low, count) < middle
        rank = _high_half(_high_product(self.cell_high, count) + carry.to(16))
        return every_fourth(rank) if self.dealt else rank


def every_fourth(words: Value) -> Value:
    """Every fourth lane from lane 0, then from 1, from 2 and from 3."""
    return words.shuffle([lane for first in range(4) for lane in range(first, words.lanes or 1, 4)])


def _low_half(words: Value) -> Value:
    """The low half of each word, taken in turn from the front and from the back half of the vector."""
    (front, back), bits = _split(words), words.bits // 2
    return (front % (1 << bits) | back << bits).reinterpret(bits, words.lanes)


def _high_half(words: Value) -> Value:
    """As `_low_half`."""
    (front, back), bits = _split(words), words.bits // 2
    return (front >> bits | back >> bits << bits).reinterpret(bits, words.lanes)


def _split(words: Value) -> tuple[Value, Value]:
    half = (words.lanes or 1) // 2
    return words.shuffle(range(half)), words.shuffle(range(half, 2 * half))


def _high_product(a: Value, b: Value) -> Value:
    return (a.to(32) * b.to(32) >> 16).to(16)
