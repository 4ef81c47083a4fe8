from exact2048.records.conversion import format_named as format_named
