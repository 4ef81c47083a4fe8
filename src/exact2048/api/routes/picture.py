"""Reading a screenshot."""

from exact2048.api import Json, Request, Route
from exact2048.show import html


def picture(request: Request) -> Json:
    """Takes a screenshot, and gives its cells and score with their places and doubts, but no verdict.

    `problem` says why it gets none as it stands, and is null if it does.
    """
    from exact2048.forensics.scores.pictures import judge_picture
    from exact2048.pictures import UnreadablePicture

    try:
        reading, problem = judge_picture(*request.file).picture, None
    except UnreadablePicture as error:
        reading, problem = error.reading, html.with_fields(error.reason)
    assert reading
    return reading.as_json() | {"problem": problem}


ROUTES = [Route("POST", "files/picture", analysis=picture)]
