"""Playing a record through under the rule. This is the one place that decides whether a replay is legal."""

from exact2048.records.playback.legality import Violation as Violation
from exact2048.records.playback.legality import board_of as board_of
from exact2048.records.playback.playing import Playback as Playback
from exact2048.records.playback.playing import frames as frames
from exact2048.records.playback.playing import play_back as play_back
from exact2048.records.playback.playing import play_with_frames as play_with_frames
from exact2048.records.playback.playing import terms_of as terms_of
from exact2048.records.playback.stepping import Bytes as Bytes
from exact2048.records.playback.stepping import Integers as Integers
from exact2048.records.playback.stepping import Segment as Segment
from exact2048.records.playback.timeline import Timeline as Timeline
