"""Tables of claims: a score a row, with its board or top tile where there is one."""

from exact2048.records.tables.delimited import has_header, read_delimited
from exact2048.records.tables.workbook import read_workbook

__all__ = ["has_header", "read_delimited", "read_workbook"]
