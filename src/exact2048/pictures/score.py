"""Telling the score from the other numbers around a board. Only labels and places decide, never the board's tiles."""

import re
from collections.abc import Iterator
from dataclasses import replace
from operator import itemgetter
from typing import NamedTuple

from exact2048.pictures.grid import Grid
from exact2048.pictures.ink import line_of
from exact2048.pictures.labels import Kind, kind_of
from exact2048.pictures.lines import Line, gap, read_lines
from exact2048.pictures.network import MARGIN, STRIDE, Spelling, spell
from exact2048.pictures.pixels import Pixels, distance, enlarged
from exact2048.pictures.reading import COVERED, UNCLEAR, Box, Number

_SURE = 0.85
_LIKELY = 0.25
"""From this chance, the digits read may be confirmed by their fit to the board."""
_POSSIBLE = 0.01
_SMALLEST_DIGITS = 7
_SMALL_BOARD = 400
_MOST_ENLARGED = 1_000_000
_FARTHEST = 6.5
"""The largest cost at which a label and a figure are paired."""
_CLOSE = 3.0
"""A figure paired at a larger cost may belong to something else, so it counts as having no label."""
_UNITS = ("pts", "points")
_QUALIFIER = re.compile("(?:best|high|hi|top|highest|max|last|avg|average),?(?: ?s(?:c|co|cor)?)?")
"""The start of "score" may be read twice, with the word before it too."""
_WHOLE_NUMBER = re.compile(
    r"[0-9]{1,9}|[1-9][0-9]{0,2}(?:(?:, ?[0-9]{3}){1,2}|(?: [0-9]{3}){1,2})|[1-9][0-9]{3},[0-9]{3}"
)
"""Up to nine digits: more are likelier to be two numbers that ran together."""
_ONE_SIGN_LOST = re.compile(r"[0-9]{1,7}(?:[a-z?][0-9]{1,7}|\?)")
_LETTERS = str.maketrans("05789", "ostbs")
_DIGIT_IN_WORD = re.compile(r"(?<![^ ])[05789](?=[a-z]{3})|(?<=[a-z])0(?=[a-z])")
"""In small print a letter is easily taken for a digit, as in "5core" and "8est"."""
_FIGURE = r"[+-]?[0-9](?:[^ :]|:[0-9]| (?=[0-9]{3}(?![0-9,])))*"
_WORDS = r"[^ :,](?:[^ :0-9]|[0-9](?=[a-z])| (?=[^0-9 +-]))*"
_PHRASE = re.compile(f"(?P<figure>{_FIGURE})|{_WORDS}")


class _Phrase(NamedTuple):
    """A figure, or the words between figures."""

    text: str
    is_figure: bool
    box: Box
    line: Line
    spelling: Spelling
    steps: tuple[int, int]
    is_stray: bool
    """Whether it is one digit that may well be a letter or an "=" of the words beside it."""

    @property
    def value(self) -> int | None:
        return int(re.sub("[ ,]", "", self.text)) if _WHOLE_NUMBER.fullmatch(self.text) else None


def read_score(pixels: Pixels, grid: Grid) -> tuple[Number | None, bool]:
    """The score, if the picture shows one, and whether a label says that it is the score."""
    score, labelled = _found(pixels, grid)
    if score is None and grid.box.width < _SMALL_BOARD and pixels.size < 3 * _MOST_ENLARGED:
        # In a small picture, a number runs together with its label and its box.
        larger, marked = _found(enlarged(pixels), grid.scaled(2))
        if larger and larger.box and larger.value is not None and (marked or larger.value > 99):
            return replace(larger, box=larger.box.scaled(0.5)), marked
    return score, labelled


def _found(pixels: Pixels, grid: Grid) -> tuple[Number | None, bool]:
    phrases = [phrase for line in read_lines(pixels, grid) for phrase in _phrases(*line)]
    figures = [phrase for phrase in phrases if phrase.is_figure and not phrase.text.startswith("+")]
    labels = [(phrase, kind) for phrase in phrases if not phrase.is_figure and (kind := _kind(phrase, phrases))]
    pairs = _paired([label for label, _ in labels], figures)
    unpaired = [figure for figure in figures if not any(figure is taken for taken in pairs.values())]
    scores = [(label, pairs[n]) for n, (label, kind) in enumerate(labels) if kind is Kind.SCORE and n in pairs]
    ranked = sorted(((_weakness(label, figure, grid), label, figure) for label, figure in scores), key=itemgetter(0))
    if ranked:
        least, label, best = ranked[0]
        rivals = [figure for weakness, _, figure in ranked if weakness < least + 1.2]
        if label.line is not best.line:  # the last digit of a gain may float beside the label
            rivals += [other for other in unpaired if other.value and _cost(label, other) < _CLOSE / 2]
        return _number(best, unpaired, rivals), _cost(label, best) < _CLOSE
    for label, kind in labels:
        if kind is not Kind.OTHER and gap(label.box, grid.box) < 0.5 * grid.box.height:
            return Number(None, label.box, doubtful=True, cause="has a label, but no number was found by it"), True
    bare = [figure for figure in unpaired if _may_be_score(figure, grid, phrases)]
    if not bare:
        return None, True
    tallest = max(figure.box.height for figure in bare)
    first = min((figure for figure in bare if figure.box.height > 0.8 * tallest), key=lambda figure: figure.box.left)
    return _number(first, unpaired, bare), False


def _phrases(line: Line, spelling: Spelling) -> Iterator[_Phrase]:
    steps, text = spelling.steps, spelling.text
    if re.fullmatch(r"[0-9]+(?: [0-9]+)+", text) and max(map(len, text.split())) < 3:  # widely spaced digits
        steps, text = tuple(step for step, sign in zip(steps, text, strict=True) if sign != " "), text.replace(" ", "")
    text = re.sub(r"^\?([0-9]+)\?$", r" \1 ", text)  # brackets
    text = re.sub("(?<=[0-9])[^0-9a-z ,:?](?= [a-z])", " ", text)  # a slash between one figure and the next one's label
    if not text.endswith(_UNITS):
        text = _DIGIT_IN_WORD.sub(lambda digit: digit[0].translate(_LETTERS), text)
    scale = line.box.width / max(1, len(spelling.chances) - 2 * MARGIN / STRIDE)
    for match in _PHRASE.finditer(text):
        first, last = match.start(), match.end() - 1
        start = steps[first - 1] + 1 if first else 0
        stop = steps[last + 1] if last + 1 < len(steps) else len(spelling.chances)
        left = max(line.box.left, line.box.left + (start - MARGIN / STRIDE) * scale)
        right = min(line.box.right, line.box.left + (stop - MARGIN / STRIDE) * scale)
        box = Box(left, line.box.top, right, line.box.bottom)
        is_stray = first == last > 0 and match[0].isdigit()
        is_stray = is_stray and (text[first - 1].isalpha() or spelling.probability(match[0], start, stop) < _SURE)
        yield _Phrase(match[0], bool(match["figure"]), box, line, spelling, (start, stop), is_stray)


def _kind(phrase: _Phrase, phrases: list[_Phrase]) -> Kind | None:
    """The "best" of "best score" may stand apart: before it, or on the line above."""
    kind, box = kind_of(phrase.text), phrase.box
    if kind is Kind.SCORE:
        for other in phrases:
            before = abs(other.box.y - box.y) < 0.5 * box.height and other.box.left < box.left
            before &= box.left - other.box.right < 1.5 * box.height
            above = abs(other.box.x - box.x) < box.height and 0 <= box.top - other.box.bottom < 0.9 * box.height
            if (before or above) and _QUALIFIER.fullmatch(other.text):
                return Kind.OTHER
    return kind


def _paired(labels: list[_Phrase], figures: list[_Phrase]) -> dict[int, _Phrase]:
    """The figure of each label, by the label's number. The closest pairs are made first."""
    costs = [(_cost(label, figure), n, m) for n, label in enumerate(labels) for m, figure in enumerate(figures)]
    pairs: dict[int, int] = {}
    for cost, n, m in sorted(costs):
        if cost < _FARTHEST and n not in pairs and m not in pairs.values():
            pairs[n] = m
    return {n: figures[m] for n, m in pairs.items()}


def _cost(label: _Phrase, figure: _Phrase) -> float:
    """How unlike a label and its figure these two are placed, in heights of text."""
    a, b = label.box, figure.box
    height = (a.height + b.height) / 2
    cost = gap(a, b) / height + 1.5 * float(distance(label.line.background - figure.line.background)[0, 0] > 12)
    cost += 3 * figure.is_stray
    cost += 1.2 * (b.height < 0.9 * a.height and label.line is not figure.line and len(figure.text) == 1)  # a speck
    if min(a.bottom, b.bottom) - max(a.top, b.top) > 0.5 * min(a.height, b.height):
        if a.x < b.x:
            return min(cost, 1.5 + cost / 5 + 3 * figure.is_stray) - 0.5 * (label.line is figure.line)
        return cost if label.text in _UNITS and b.x < a.x else cost + 3
    shift = min(abs(a.x - b.x), abs(a.left - b.left), abs(a.right - b.right)) / height
    title = figure.text == "2048" and b.y < a.y and cost > 1
    return cost + 1.5 * shift + (0.8 if b.y < a.y else 0) + _FARTHEST * title


def _weakness(label: _Phrase, figure: _Phrase, grid: Grid) -> float:
    """Ranks the labelled figures where several could be the score. Prose near a board often speaks of points."""
    prose = label.text in _UNITS or not re.fullmatch("[0-9, ?]+[km]?", figure.text)
    return _cost(label, figure) + 2.5 * prose + 2 * gap(figure.box, grid.box) / grid.box.height


def _may_be_score(figure: _Phrase, grid: Grid, phrases: list[_Phrase]) -> bool:
    """Whether a number with no label stands as a score would: alone, near the board, and not the game's name."""
    alone = not any(other is not figure and _on_one_line(other, figure) for other in phrases)
    reach = 0.6 if len(figure.text) > 2 else 0.45  # a banner may stand between
    near = grid.box.grown(0.1 * grid.box.width, reach * grid.box.height).holds(figure.box)
    legible = figure.box.height >= _SMALLEST_DIGITS and figure.value not in (None, 2048)
    legible &= figure.text != "000"  # a window's three round buttons
    return alone and near and legible and (len(figure.text) > 2 or _chances(figure)[0][1] > _SURE)


def _on_one_line(a: _Phrase, b: _Phrase) -> bool:
    height = max(a.box.height, b.box.height)
    beside = abs(a.box.y - b.box.y) < 0.3 * height and gap(a.box, b.box) < 1.2 * height
    return a.line is b.line or (beside and abs(a.box.height - b.box.height) < 0.25 * height)


def _number(figure: _Phrase, unpaired: list[_Phrase], rivals: list[_Phrase]) -> Number:
    if _ONE_SIGN_LOST.fullmatch(figure.text):
        texts = [re.sub("[^0-9]", digit, figure.text) for digit in "0123456789"]
        likeliest = max(texts, key=lambda text: figure.spelling.probability(text, *figure.steps))
        return Number(int(likeliest), figure.box, doubtful=True)
    if figure.value is None:
        return Number(None, figure.box, doubtful=True, cause="is rounded, or is not a plain number")
    others = [(rival.value, 1.0) for rival in rivals if rival.value is not None and rival.value != figure.value]
    chances = _chances(figure)
    if any(abs(x - figure.box.x) < figure.box.width / 2 + 0.3 * figure.box.height for x in figure.line.flaws):
        cause = COVERED
    elif any(_continues(figure, other) or _continues(other, figure) for other in unpaired if other is not figure):
        cause = "may go on in the digits beside it"
    elif any(rival.value != figure.value for rival in rivals):
        cause = "another number could be the score too"
    elif figure.box.height < _SMALLEST_DIGITS or chances[0][1] < _SURE:
        cause = "is too small to be sure of" if figure.box.height < 1.5 * _SMALLEST_DIGITS else UNCLEAR
    else:
        return Number(figure.value, figure.box)
    options = (*chances, *others) if chances[0][1] >= _LIKELY else ()
    return Number(figure.value, figure.box, doubtful=True, cause=cause, options=options)


def _continues(first: _Phrase, second: _Phrase) -> bool:
    """Whether two figures may be one number with a wide space in it."""
    a, b = first.box, second.box
    level = abs(a.top - b.top) < 0.2 * a.height and abs(a.height - b.height) < 0.3 * a.height and a.x < b.x
    reach = 1.7 if len(second.text) == 3 and len(first.text) < 4 else 1
    return level and gap(a, b) < reach * a.height


def _chances(figure: _Phrase) -> list[tuple[int, float]]:
    """The value read with its chance, and then any other that one different digit would give.

    Each is averaged over the line as it is and stretched, which makes the network err differently.
    """
    stretched = spell([line_of(figure.line.amount, figure.line.inner, stretch) for stretch in (0.92, 1.12)])
    views = [[figure], *([phrase for phrase in _phrases(figure.line, view) if phrase.is_figure] for view in stretched)]

    def chance(text: str) -> float:
        return sum(max((p.spelling.probability(text, *p.steps) for p in view), default=0) for view in views) / 3

    digits = re.sub("[ ,]", "", figure.text)
    changed = {digits[:n] + digit + digits[n + 1 :] for n in range(len(digits)) for digit in "0123456789"} - {digits}
    own = chance(digits)
    others = [(int(text), chance(text)) for text in sorted(changed)] if own < 1 - _POSSIBLE else []
    return [(int(digits), own), *(other for other in others if other[1] > _POSSIBLE)]
