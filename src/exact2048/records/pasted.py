"""Text from a chat, a mail or a browser: in fences and quotes, among other words, or several replays at once."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from exact2048.records.refusals import check_count
from exact2048.records.source import lines_of
from exact2048.text import quoted

_MAX_LINES = 1_000_000
_FENCE = re.compile(r"\s*```(?:[a-z]{0,9}[ \t]*[\r\n])?\s*")
_QUOTE = r"""(?P<quote>```|["'`]?)\s*+"""
_VERSE = r"(?P<verse>[0-9]{1,9}x[0-9]{1,9}-[^_]*_)"
_RPL1 = r"(?P<rpl1>REPLAY_v1RPL_B64_)"
_STARTS = [
    re.compile(rf"\s*+{_QUOTE}(?:{_RPL1}|(?P<verse_text>(?i:replay_))|{_VERSE})"),
    # After a label such as "My game:". A word that only starts like a replay is too short to be one.
    re.compile(rf".{{1,80}}?[\s:]{_QUOTE}(?:{_RPL1}|(?P<verse_text>replay_[ -?]{{2}}.{{20}})|(?=\S{{12}}){_VERSE})"),
    # The opening tiles of the older text are written with the characters from the space to the question mark.
    re.compile(rf"\s*+{_QUOTE}(?P<verse_text>(?i:replay)(?::[2-4]x[34]|:)?[ -?]{{2}})"),
]


class Piece(NamedTuple):
    """One replay, and whatever follows it before the next."""

    format: str
    text: str
    before: str
    """Words in front of it that belong to no other replay."""


def has_replay(text: str) -> bool:
    return any(map(_start, lines_of(text)))


def pieces(text: str) -> Iterator[Piece]:
    """
    >>> [(piece.format, piece.before) for piece in pieces("Mine: '4x4-1_O00O0g'\\nreplay_ $")]
    [('verse', 'Mine:'), ('verse-text', '')]
    """
    current: re.Match[str] | None = None
    lines: list[str] = []
    before = ""
    for count, line in enumerate(lines_of(unfenced(text)), 1):
        check_count(count, _MAX_LINES, "lines")
        if start := _start(line):
            if current:
                yield _piece(current, lines, before)
            before = ("" if current else "".join(lines)) + line[: start.start("quote")]
            current, lines = start, [line[start.start("quote") :]]
        elif not _FENCE.fullmatch(line):
            lines.append(line)
    if current:
        yield _piece(current, lines, before)


def left_out(words: str, where: str) -> tuple[str, ...]:
    """The remark on words that stand `where`, before or after, a replay."""
    text = " ".join(words[:1000].split())
    return (f"The text {where} the replay, {quoted(text)}, was left out.",) if text else ()


def unfenced(text: str) -> str:
    """Without the code fence of a chat message."""
    fence = _FENCE.match(text)
    if not fence:
        return text
    inner, closing, rest = text[fence.end() :].rpartition("```")
    if closing and "```" not in inner:
        return inner + rest if rest.strip() else inner
    return text if closing else text[fence.end() :]


def unquoted(text: str, quote: str) -> str:
    """Without the quotes that come along when a value is copied from a browser or a spreadsheet."""
    outer = text.strip() if quote else ""
    if len(outer) < 2 * len(quote) or not outer.endswith(quote) or not quote:
        return text.lstrip().removeprefix(quote)
    if quote == '"':
        with suppress(ValueError):
            return str(json.loads(outer))
    inner = outer[len(quote) : -len(quote)]
    return inner.replace('""', '"') if quote == '"' and '"' not in inner.replace('""', "") else inner


def _start(line: str) -> re.Match[str] | None:
    return next(filter(None, (start.match(line) for start in _STARTS)), None)


def _piece(start: re.Match[str], lines: list[str], before: str) -> Piece:
    quote = start["quote"]
    closed = next((at + 1 for at, line in enumerate(lines) if quote and line.rstrip().endswith(quote)), 0)
    text = unquoted("".join(lines[: closed or None]), quote) + ("\n" + "".join(lines[closed:]) if closed else "")
    return Piece(str(start.lastgroup).replace("_", "-"), text, before.strip())
