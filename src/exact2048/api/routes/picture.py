"""Reading a screenshot."""

from exact2048.api import Json, Request, Route


def picture(request: Request) -> Json:
    """Takes a screenshot, and gives its cells and score with their places and doubts, but no verdict."""
    from exact2048.service.picture import describe_picture

    return describe_picture(*request.file)


ROUTES = [Route("POST", "files/picture", analysis=picture)]
