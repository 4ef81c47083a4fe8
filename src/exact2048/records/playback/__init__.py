"""Playing a record through under the rule. This is the one place that decides whether a replay is legal."""

from exact2048.records.playback.legality import Violation, board_of
from exact2048.records.playback.playing import Playback, frames, play_back, play_with_frames
from exact2048.records.playback.stepping import Bytes, Integers, Segment, terms_of
from exact2048.records.playback.timeline import Timeline

__all__ = [
    "Bytes",
    "Integers",
    "Playback",
    "Segment",
    "Timeline",
    "Violation",
    "board_of",
    "frames",
    "play_back",
    "play_with_frames",
    "terms_of",
]
