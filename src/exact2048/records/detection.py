"""Recognising a file by its content. The name says nothing: `.vrs` alone is used for three formats."""

import importlib
import re
import struct
from contextlib import suppress
from functools import partial
from types import ModuleType

from exact2048.errors import InputError
from exact2048.records import pasted
from exact2048.records.document import Document, ReadOptions
from exact2048.records.formats import grid
from exact2048.records.jsontext import MAX_VALUE_CHARACTERS
from exact2048.records.refusals import past_limit, unsupported
from exact2048.records.source import HEAD_BYTES, Source, decode
from exact2048.records.tables.delimited import find_table, missing_header
from exact2048.records.tables.json_rows import read_json
from exact2048.records.tables.workbook import read_workbook
from exact2048.rules.limits import MAX_RECORD_MOVES

_MAX_COMPACT_BYTES = 64 * 2**20
"""More than the longest replay takes in any format but JSON, so a larger one is refused unread."""

_MAX_SHORT_JSON_BYTES = 16 * 2**20
_LONG_JSON = re.compile(
    r'(?s)[\[{].*?"(?:exact2048|moves|spawn_cells|spawn_tiles|times|undos|checkpoints|finalBoard|(?i:\w*(?:score|board|grid)\w*))"'
)
"""Nothing is pasted at such a length, and taking off quotes or a fence would copy all of the text."""

_GIVE_A_RECORD = "Give a replay, a save or a table of claims"
_OTHER_FILES = {
    (b"%PDF",): ("a PDF document", "Give the replay, save or table itself"),
    (b"\x1f\x8b", b"7z\xbc\xaf", b"Rar!\x1a", b"\xfd7zXZ"): ("a compressed archive", "Unpack it first"),
    (b"SQLite format 3\0",): ("a database", "If it is a library of games, import it under Saved games"),
    (b"\xd0\xcf\x11\xe0",): ("an old .xls or a password-protected workbook", "Save it as plain .xlsx or as CSV"),
}
_OTHER_REPLAYS = re.compile(r"replay_(?:fib_|v4C_|v9RPL_B64_|v[0-9]+RPL_B64_)", re.IGNORECASE)
_ROW_BYTES, _LAST_ROW = 25, struct.pack("<B4I", 88, 666666666, 233333333, 314159265, 987654321)
"""The length of each of the rows of positions, and how the last one ends."""

_JSON = re.compile(r"""(?:gameState\s*+[:=]?\s*+)?(?P<value>(?P<quote>["'`]?)\s*+(?:\[\s*+)?\{(?!\s*+[{0-9]))""")
_JSON_KEYS = {
    "exact2048": re.compile(r'"format"\s*:\s*"exact2048"(?!,\s*"verdict")'),
    "open-fun-game": re.compile(r'"finalBoard"\s*:(?!\s*(?:\[\s*\[?\s*[0-9]|"[0-9]))'),
    "original-save": re.compile(r'"grid"\s*:\s*\{|"gameState"\s*:'),
    "verse-save": re.compile(r'"boardState"\s*:\s*\[\s*\[\s*(?:\{|null)'),
}
_GNOME_SAVE = re.compile(r"[0-9]{1,2}[ \t]+[0-9]{1,2}[ \t]*[\r\n]\s*\S")
_BOARD_CODE = re.compile(r"""(?i)["'`]?\s*+(0x[0-9a-v]{1,16}|[0-9a-v]{16}|[0-9a-f]{8,15})["'`]?\s*""")


def is_picture(head: bytes) -> bool:
    """Whether a file that starts so is a picture of a kind that can be read."""
    return bool(re.match(rb"(?s)\x89PNG|\xff\xd8\xff|RIFF....WEBP|P6\s[0-9]+\s[0-9]+\s255\s", head))


def recognise(source: Source, options: ReadOptions) -> list[Document]:
    """Read `source` as whatever it is."""
    if is_picture(source.head):
        return [Document("picture", _format("picture").parse(source.data()))]
    if source.head.startswith(b"RPL1"):
        _check_compact(source)
        return [Document("rpl1", _format("rpl1").parse(source.data()))]
    if source.head.startswith(b"PK\3\4"):
        return read_workbook(source, options)
    if source.size % _ROW_BYTES == 0 and source.tail(len(_LAST_ROW)) == _LAST_ROW:
        return [Document.of_replay("position-rows", _format("position-rows").read(source.data()))]
    _refuse_binary(source)
    return _recognise_text(source, options)


def _recognise_text(source: Source, options: ReadOptions) -> list[Document]:
    """The start of the text decides, so that a huge file of no known format is refused unread."""
    head = decode(source.head, options.encoding)
    glimpse = pasted.unfenced(head).lstrip()
    if not glimpse:
        cause = f"its first {HEAD_BYTES:,} bytes are blank" if source.size > HEAD_BYTES else "it is empty"
        raise InputError("", cause, _GIVE_A_RECORD)
    if _JSON.match(glimpse):
        if source.size > _MAX_SHORT_JSON_BYTES and not _LONG_JSON.match(head.lstrip()):
            raise past_limit(_MAX_SHORT_JSON_BYTES, "bytes of JSON that does not start as a replay does")
        return _from_json(decode(source.data(), options.encoding), source.name, options)
    has_replay, trimmed = pasted.has_replay(glimpse), glimpse.rstrip()
    # A table may start with "replay_id", but then it has more than one line.
    one_replay = has_replay and "\n" not in trimmed and "\r" not in trimmed
    if not one_replay and (table := find_table(source, head, options, plain=has_replay)):
        return table
    if has_replay:
        _check_compact(source)
        # 2048verse's own files are never in the encoding that was chosen for the tables beside them.
        encoding = None if re.match(rb"[0-9]x[0-9]-", source.head) else options.encoding
        text = head if source.size <= HEAD_BYTES and encoding == options.encoding else decode(source.data(), encoding)
        return Document.of_games([(piece.format, partial(_replay, piece)) for piece in pasted.pieces(text)])
    if "\0" in glimpse:
        raise InputError("", "it is binary data of no known format", _GIVE_A_RECORD)
    return [_from_typed(pasted.unfenced(head), options)]


def _from_json(text: str, name: str, options: ReadOptions) -> list[Document]:
    """Within JSON text a quote is escaped, so the patterns match only keys."""
    text = pasted.unfenced(text).lstrip()
    if start := _JSON.match(text):
        text = pasted.unquoted(text[start.start("value") :], start["quote"]).lstrip()
    kind = next((kind for kind, key in _JSON_KEYS.items() if key.search(text)), None)
    if kind is None:
        return read_json(text, name, options)
    if kind.endswith("save") and len(text) > MAX_VALUE_CHARACTERS:
        raise past_limit(MAX_VALUE_CHARACTERS, "characters in a save")
    if kind == "open-fun-game":
        return [Document.of_replay(kind, _format(kind).read(text))]
    content = _format(kind).parse(text)
    return [Document(kind, content, _format(kind).false_flags(content) if kind == "original-save" else ())]


def _from_typed(text: str, options: ReadOptions) -> Document:
    if code := _BOARD_CODE.fullmatch(text.strip()):
        return Document("board-code", _format("board-code").parse(code[1]))
    try:
        if _GNOME_SAVE.match(text.lstrip()):
            return Document("gnome-save", _format("gnome-save").parse(text))
        failure = missing_header(text, options)
    except InputError as error:
        failure = error
    with suppress(InputError):
        return Document("grid", grid.parse(text, exponents=options.exponents))
    raise failure


def _replay(piece: pasted.Piece) -> Document:
    if piece.format == "verse-text" and (other := _OTHER_REPLAYS.match(piece.text)):
        raise unsupported(f"a replay that starts with {other[0]}")
    document = Document.of_replay(piece.format, _format(piece.format).read(piece.text))
    return Document(piece.format, document.content, (*pasted.left_out(piece.before, "before"), *document.remarks))


def _format(name: str) -> ModuleType:
    """Formats are imported when first needed, since some of them load NumPy."""
    module = "native" if name == "exact2048" else name.replace("-", "_")
    return importlib.import_module(f"exact2048.records.formats.{module}")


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
