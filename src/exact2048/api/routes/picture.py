"""Reading a screenshot."""

from exact2048.api import Json, Request, Route
from exact2048.show import html


def picture(request: Request) -> Json:
    """Takes a screenshot, and gives its cells and score with their places and doubts, but no verdict.

    `problem` says why it gets none as it stands, and is null if it does.
    """
    from exact2048.forensics.scores.pictures import judge_shown
    from exact2048.pictures import UnreadablePicture
    from exact2048.records.formats.picture import parse
    from exact2048.records.refusals import within

    data, name = request.file
    try:
        with within(name):
            judge_shown(position := parse(data))
    except UnreadablePicture as error:
        return error.reading.as_json() | {"problem": html.with_fields(error.reason)}
    assert position.picture
    return position.picture.as_json() | {"problem": None}


ROUTES = [Route("POST", "files/picture", analysis=picture)]
