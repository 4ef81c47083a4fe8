"""Recognising a file by its content. The name says nothing: `.vrs` alone is used for three formats."""

import importlib
import json
import re
from contextlib import suppress

from exact2048.errors import InputError
from exact2048.records import tables
from exact2048.records.document import Document, ReadOptions
from exact2048.records.jsontext import MAX_VALUE_CHARACTERS, JsonReader
from exact2048.records.refusals import past_limit, unsupported
from exact2048.records.source import HEAD_BYTES, Source
from exact2048.rules.limits import MAX_RECORD_MOVES

_MAX_COMPACT_BYTES = 64 * 2**20
"""More than the longest replay takes in any format but JSON, so a larger one is refused unread."""

_MAX_SHORT_JSON_BYTES = 16 * 2**20
_LONG_JSON = re.compile(r'(?s)\{.*?"(?:exact2048|moves|spawn_cells|spawn_tiles|times|undos|checkpoints|finalBoard)"')
"""Nothing is pasted at such a length, and taking off quotes or a fence would copy all of the text."""

_GIVE_A_RECORD = "Give a replay, a save or a table of claims"
_FENCE = re.compile(r"\s*```(?:[a-z]{0,9}[ \t]*[\r\n])?\s*")
_OTHER_FILES = {
    (b"%PDF",): ("a PDF document", "Give the replay, save or table itself"),
    (b"\x1f\x8b", b"7z\xbc\xaf", b"Rar!\x1a", b"\xfd7zXZ"): ("a compressed archive", "Unpack it first"),
    (b"\xd0\xcf\x11\xe0",): ("an old .xls or a password-protected workbook", "Save it as plain .xlsx or as CSV"),
}
_OTHER_REPLAYS = re.compile(r"replay_(?:fib_|v4C_|v9RPL_B64_|v[0-9]+RPL_B64_)", re.IGNORECASE)

_STARTS = {
    "rpl1": r"REPLAY_v1RPL_B64_",
    "verse-text": r"(?i:replay_)",
    "verse": r"[0-9]+x[0-9]+-[^_]*_",
    "json": r"\{",
    "gnome-save": r"[0-9]{1,2}[ \t]+[0-9]{1,2}[ \t]*[\r\n]\s*\S",
    "board-code": r"(?i:0x[0-9a-v]{1,16}|[0-9a-v]{16}|[0-9a-f]{8,15})(?=[\"'`]?\s*\Z)",
}
_START = re.compile(
    r"""(?:gameState\s*+[:=]?\s*+)?(?P<quote>["'`]?)\s*+(?:"""
    + "|".join(f"(?P<{name.replace('-', '_')}>{pattern})" for name, pattern in _STARTS.items())
    + ")"
)
_JSON_KEYS = {
    "exact2048": re.compile(r'"format"\s*:\s*"exact2048"'),
    "open-fun-game": re.compile(r'"finalBoard"\s*:'),
    "original-save": re.compile(r'"(?:grid|gameState)"\s*:'),
}


def is_picture(head: bytes) -> bool:
    """Whether a file that starts so is a picture of a kind that can be read."""
    return bool(re.match(rb"(?s)\x89PNG|\xff\xd8\xff|RIFF....WEBP|P6\s[0-9]+\s[0-9]+\s255\s", head))


def recognise(source: Source, options: ReadOptions) -> list[Document]:
    return [_recognise(source)]


def _recognise(source: Source) -> Document:
    """Read `source` as whatever it is."""
    if is_picture(source.head):
        return _parsed("picture", source.data())
    if source.head.startswith(b"RPL1"):
        _check_compact(source)
        return _parsed("rpl1", source.data())
    if source.head.startswith(b"PK\3\4"):
        return tables.read_workbook(source)
    _refuse_binary(source)
    glimpse = _unfenced(source.glimpse())
    if not glimpse:
        cause = f"its first {HEAD_BYTES:,} bytes are blank" if source.size > HEAD_BYTES else "it is empty"
        raise InputError("", cause, _GIVE_A_RECORD)
    start = _START.match(glimpse)
    if not start:
        if "\0" in glimpse and not tables.has_header(glimpse):
            raise InputError("", "it is binary data of no known format", _GIVE_A_RECORD)
        return tables.read_delimited(source)
    kind = str(start.lastgroup).replace("_", "-")
    if kind != "json" and tables.has_header(glimpse):  # such as "replay_id,board,score"
        return tables.read_delimited(source)
    if kind == "verse-text" and (other := _OTHER_REPLAYS.match(glimpse, start.start("verse_text"))):
        raise unsupported(f"a replay that starts with {other[0]}")
    if kind != "json":
        _check_compact(source)
    elif source.size > _MAX_SHORT_JSON_BYTES and not _LONG_JSON.match(source.glimpse()):
        raise past_limit(_MAX_SHORT_JSON_BYTES, "bytes of JSON that does not start as a replay does")
    text = _unwrapped(_unfenced(source.text()), start["quote"])
    return _parsed(_json_format(text) if kind == "json" else kind, text)


def _parsed(name: str, content: str | bytes) -> Document:
    """Parsers are imported when first needed, since some of them load NumPy."""
    module_name = "native" if name == "exact2048" else name.replace("-", "_")
    module = importlib.import_module(f"exact2048.records.formats.{module_name}")
    if name.endswith("save") and len(content) > MAX_VALUE_CHARACTERS:
        raise past_limit(MAX_VALUE_CHARACTERS, "characters in a save")
    parser = module.parse_text if name == "rpl1" and isinstance(content, str) else module.parse
    return Document(name, parser(content))


def _check_compact(source: Source) -> None:
    if source.size > _MAX_COMPACT_BYTES:
        raise past_limit(MAX_RECORD_MOVES, "moves")


def _refuse_binary(source: Source) -> None:
    head = source.head
    if re.match(rb"(?s)GIF8|BM....\0\0\0\0|....ftyp(?:hei|mif|avi)", head):
        raise InputError("", "it is a kind of picture that cannot be read", "Save it as PNG, JPEG or WebP")
    for marks, (kind, remedy) in _OTHER_FILES.items():
        if head.startswith(marks):
            raise InputError("", f"it is {kind}, not a record of a game", remedy)
    remedy = "Export the game as a 2048verse or RPL1 replay"
    if head.startswith((b"HPR1", b"HPR2")):
        raise InputError("", f"the replay format {head[:4].decode()} is not supported", remedy)
    if head[8:13] == bytes(5):
        raise InputError("", "it is binary data or a list of board states, which is not supported", remedy)


def _unfenced(text: str) -> str:
    """Without the code fence of a chat message."""
    fence = _FENCE.match(text)
    if not fence:
        return text
    inner, closing, rest = text[fence.end() :].rpartition("```")
    return inner if closing and not rest.strip() else text[fence.end() :]


def _unwrapped(text: str, quote: str) -> str:
    """Without the key and the quotes that come along when a value is copied from a browser."""
    text = re.sub(r"\A\s*gameState\s*[:=]?\s*", "", text, count=1)
    outer = text.strip() if quote else ""
    if len(outer) < 2 or not outer.endswith(quote):
        return text.lstrip().removeprefix(quote)
    if quote == '"':
        with suppress(ValueError):
            return str(json.loads(outer))
    inner = outer[1:-1]
    return inner.replace('""', '"') if inner.startswith('{""') else inner


def _json_format(text: str) -> str:
    """Within JSON text a quote is escaped, so these patterns match only keys."""
    for name, key in _JSON_KEYS.items():
        if key.search(text):
            return name
    JsonReader(text).value()  # if it is not even JSON, say so
    remedy = "Give an exact2048 record, a game of 2048 Open Fun Game, or the original's gameState"
    raise InputError("", "it is JSON of no known format", remedy)
