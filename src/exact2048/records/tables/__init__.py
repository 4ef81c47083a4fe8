"""Tables of claims: a score a row, with its board or top tile where there is one."""

from exact2048.records.tables.delimited import missing_header, read_delimited
from exact2048.records.tables.json_rows import read_json
from exact2048.records.tables.workbook import read_workbook

__all__ = ["missing_header", "read_delimited", "read_json", "read_workbook"]
