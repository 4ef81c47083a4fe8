"""The former name of `file_comparison`."""

from exact2048.forensics.file_comparison import compare_files

__all__ = ["compare_files"]
