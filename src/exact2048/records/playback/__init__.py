"""Playing a record through under the rule. This is the one place that decides whether a replay is legal."""

from exact2048.records.playback.legality import Violation, board_of
from exact2048.records.playback.playing import Playback, frames, play_back
from exact2048.records.playback.stepping import Bytes, Integers, terms_of

__all__ = ["Bytes", "Integers", "Playback", "Violation", "board_of", "frames", "play_back", "terms_of"]
