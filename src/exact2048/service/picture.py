"""What does this picture show?"""

from exact2048.forensics.scores.pictures import judge_shown
from exact2048.pictures import UnreadablePicture
from exact2048.records import Position
from exact2048.records.claims import parse_score
from exact2048.records.formats import picture
from exact2048.records.refusals import within


def read_picture(data: bytes, name: str = "picture", *, score: str | None = None) -> Position:
    with within(name):
        position = picture.parse(data, parse_score(score) if score else None)
        judge_shown(position)
    return position


def unreadable_json(error: UnreadablePicture) -> dict[str, object]:
    return error.as_json()
