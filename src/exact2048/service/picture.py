"""What does this picture show?"""

from exact2048.pictures import UnreadablePicture


def unreadable_json(error: UnreadablePicture) -> dict[str, object]:
    return error.as_json()
