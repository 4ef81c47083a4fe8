"""XML read an element at a time and never built into a tree, so that no file can fill memory."""

from collections.abc import Iterator
from typing import IO, NoReturn
from xml.parsers import expat

from exact2048.records.refusals import check_count, damaged

Element = tuple[str, str, dict[str, str], str]
"""The name, the parent's name, the attributes, and the text if there are no children. Names have no prefix."""

_CHUNK_BYTES = 2**14
_MAX_DEPTH = 64
_MAX_NAMES = 10_000
_MAX_PIECE = 2**20
_MAX_ELEMENTS = 500_000


def elements(stream: IO[bytes], unit: str = "") -> Iterator[Element]:
    """Each element as it ends, so children come before their parent. Their number is limited anew after each `unit`.

    >>> import io
    >>> list(elements(io.BytesIO(b'<x:c r="A1"><v>4</v></x:c>')))
    [('v', 'c', {}, '4'), ('c', '', {'r': 'A1'}, '')]
    """
    above: list[tuple[str, dict[str, str]]] = [("", {})]
    texts: list[str] = []
    ended: list[Element] = []

    def start(name: str, attributes: dict[str, str]) -> None:
        above.append((name.rpartition(":")[2], attributes))
        texts.clear()

    def end(_: str) -> None:
        name, attributes = above.pop()
        ended.append((name, above[-1][0], attributes, "".join(texts)))
        texts.clear()

    names: dict[str, str] = {}
    parser = expat.ParserCreate(intern=names)
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler, parser.CharacterDataHandler = start, end, texts.append
    parser.StartDoctypeDeclHandler = _refuse_doctype
    fed = last_end = count = 0
    while chunk := stream.read(_CHUNK_BYTES):
        parser.Parse(chunk)
        fed += len(chunk)
        last_end = fed if ended else last_end
        count = 0 if any(element[0] == unit for element in ended) else count + len(ended)
        check_count(count, _MAX_ELEMENTS, "XML elements in one row, text or part")
        check_count(fed - last_end, _MAX_PIECE, "bytes in one XML element")
        check_count(len(above), _MAX_DEPTH, "levels of XML")
        check_count(len(names), _MAX_NAMES, "XML names")
        yield from ended
        ended.clear()
    parser.Parse(b"", True)
    yield from ended


def _refuse_doctype(*_: object) -> NoReturn:
    """Only there can entities be defined, which could multiply or name other files."""
    raise damaged("its XML has a DOCTYPE, which no workbook has")
