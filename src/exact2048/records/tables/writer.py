"""CSV in which text can never become a formula."""

import codecs
import csv
import io
import re
from collections.abc import Iterable
from typing import BinaryIO

# A spreadsheet set to another separator starts a cell after each semicolon, tab or line break, quoted or not.
_FORMULA_START = re.compile(r"""(?:\A|(?<=[;\t\r\n]))(?=[\s"]{0,99}+[=+\-@＝＋－＠\s"])|\A(?=[\t\r\n])""")
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")


def inert(text: str) -> str:
    """`text` with an apostrophe wherever a spreadsheet could start a formula.

    >>> print(inert("=1+1"), inert("Zoë; @SUM(A1)"), inert("a-b"))
    '=1+1 Zoë;' @SUM(A1) a-b
    """
    return _FORMULA_START.sub("'", _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text))


class CsvWriter:
    """Writes the header at once, then UTF-8 rows. Numbers stay numbers, and None is an empty cell.

    With `excel`, a byte order mark comes first, without which Excel on Windows garbles a name such as Zoë.
    """

    def __init__(self, stream: BinaryIO, columns: Iterable[str], *, excel: bool = False) -> None:
        self._stream = stream
        if excel:
            stream.write(codecs.BOM_UTF8)
        self.write(columns)

    def write(self, values: Iterable[object]) -> None:
        line = io.StringIO()
        csv.writer(line).writerow(v if v is None or isinstance(v, int | float) else inert(str(v)) for v in values)
        self._stream.write(line.getvalue().encode(errors="backslashreplace"))
