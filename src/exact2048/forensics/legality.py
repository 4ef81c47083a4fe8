# ruff: noqa
# mypy: ignore-errors
from exact2048.records.playback import board_of
