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
from exact2048.records.formats import grid, native, saves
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
_EXPORT = "Export the game as a 2048verse or RPL1 replay"
_OTHER_FILES = {
    rb"GIF8|BM....\0{4}|....ftyp(?:hei|mif|avi)": ("a picture of an unsupported kind", "Save it as PNG, JPEG or WebP"),
    rb"%PDF": ("a PDF document, not a record of a game", "Give the replay, save or table itself"),
    rb"\x1f\x8b|7z\xbc\xaf|Rar!\x1a|\xfd7zXZ": ("a compressed archive, not a record of a game", "Unpack it first"),
    rb"SQLite format 3\0": ("a database", "If it is a library of games, import it under Saved games"),
    rb"\xd0\xcf\x11\xe0": ("an old .xls or a password-protected workbook", "Save it as plain .xlsx or as CSV"),
    rb"HPR1": ("a replay, but its format HPR1 is not supported", _EXPORT),
    rb"HPR2": ("a replay, but its format HPR2 is not supported", _EXPORT),
    rb".{8}\0{5}": ("binary data or a list of board states, which is not supported", _EXPORT),
}
"""By how each starts: what it is, and what to do."""
_OTHER_REPLAYS = re.compile(r"replay_(?:fib_|v4C_|v9RPL_B64_|v[0-9]+RPL_B64_)", re.IGNORECASE)
_ROW_BYTES, _LAST_ROW = 25, struct.pack("<B4I", 88, 666666666, 233333333, 314159265, 987654321)
"""The length of each of the rows of positions, and how the last one ends."""

_JSON = re.compile(r"""(?:gameState\s*+[:=]?\s*+)?(?P<value>(?P<quote>["'`]?)\s*+(?:\[\s*+)?\{(?!\s*+[{0-9]))""")
_NATIVE = re.compile(r'"format"\s*:\s*"exact2048"(?!,\s*"verdict")')
_OPEN_FUN_GAME = re.compile(r'"finalBoard"\s*:(?!\s*(?:\[\s*\[?\s*[0-9]|"[0-9]))')
_ORIGINAL_SAVE = re.compile(r'"grid"\s*:\s*\{|"gameState"\s*:')
_VERSE_SAVE = re.compile(r'"boardState"\s*:\s*\[\s*\[\s*(?:\{|null)')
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
        return [_replay("position-rows", source.data())]
    for start, (kind, remedy) in _OTHER_FILES.items():
        if re.match(start, source.head, re.DOTALL):
            raise InputError("", f"it is {kind}", remedy)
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
        return Document.of_games([(piece.format, partial(_pasted, piece)) for piece in pasted.pieces(text)])
    if "\0" in glimpse:
        raise InputError("", "it is binary data of no known format", _GIVE_A_RECORD)
    return [_from_typed(pasted.unfenced(head), options)]


def _from_json(text: str, name: str, options: ReadOptions) -> list[Document]:
    """Within JSON text a quote is escaped, so the patterns match only keys."""
    text = pasted.unfenced(text).lstrip()
    if start := _JSON.match(text):
        text = pasted.unquoted(text[start.start("value") :], start["quote"]).lstrip()
    if _NATIVE.search(text):
        return [Document("exact2048", native.parse(text))]
    if _OPEN_FUN_GAME.search(text):
        return [_replay("open-fun-game", text)]
    if _ORIGINAL_SAVE.search(text):
        return [saves.original(text)]
    return [saves.verse(text)] if _VERSE_SAVE.search(text) else read_json(text, name, options)


def _from_typed(text: str, options: ReadOptions) -> Document:
    if code := _BOARD_CODE.fullmatch(text.strip()):
        return Document("board-code", grid.of_code(code[1]))
    try:
        if _GNOME_SAVE.match(text.lstrip()):
            return Document("gnome-save", grid.of_gnome_save(text))
        failure = missing_header(text, options)
    except InputError as error:
        failure = error
    with suppress(InputError):
        return Document("grid", grid.of_rows(text, exponents=options.exponents))
    raise failure


def _pasted(piece: pasted.Piece) -> Document:
    if piece.format == "verse-text" and (other := _OTHER_REPLAYS.match(piece.text)):
        raise unsupported(f"a replay that starts with {other[0]}")
    document = _replay(piece.format, piece.text)
    return Document(piece.format, document.content, (*pasted.left_out(piece.before, "before"), *document.remarks))


def _replay(format: str, data: str | bytes) -> Document:
    return Document.of_replay(format, _format(format).read(data))


def _format(name: str) -> ModuleType:
    """These formats are imported when first needed, since they load NumPy."""
    return importlib.import_module(f"exact2048.records.formats.{name.replace('-', '_')}")


def _check_compact(source: Source) -> None:
    if source.size > _MAX_COMPACT_BYTES:
        raise past_limit(MAX_RECORD_MOVES, "moves")
