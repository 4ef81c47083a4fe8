# ruff: noqa
# mypy: ignore-errors
from exact2048.records.playback import Bytes, Integers, Segment as Leg
