# ruff: noqa
# mypy: ignore-errors
from exact2048.records.playback import Playback, frames, play_back, terms_of, play_with_frames as film
