"""The routes, the page and the guards, put together as a server."""

from typing import Any

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from exact2048 import api
from exact2048.api import table
from exact2048.api.requests import SEE_ROUTES
from exact2048.errors import InputError
from exact2048.library import Library
from exact2048.show.html import stylesheet
from exact2048.web import page
from exact2048.web.guards import Guards, Hosts, refuse, sendable
from exact2048.web.workers import Job, Workers

_REFUSALS: dict[Any, Any] = {
    InputError: lambda _, error: refuse(error),
    ClientDisconnect: lambda *_: refuse(api.Refusal(400, "request", "it was cut short", "Send it again")),
    HTTPException: lambda _, error: refuse(api.Refusal(error.status_code, "request", error.detail.lower(), SEE_ROUTES)),
}


def create_app(library: Library, hosts: Hosts, quick: Workers, slow: Workers) -> Starlette:
    """Hints, exports and scores have `quick` to themselves, so they never queue behind an audit or experiment."""
    html = page.render()

    async def progress(http: Request) -> Response:
        name = http.path_params["name"]
        return JSONResponse(quick.progress(name) or slow.progress(name))

    async def dispatch(http: Request) -> Response:
        path = http.path_params["path"].removesuffix("/")
        route = table.find(http.method, path)

        async def answer(job: Job | None = None) -> api.Response:
            request = route.read(path, http.url.query, http.headers.get("content-type", ""), await http.body())
            result: api.Response | table.Found = ()
            steps = iter(route.steps)
            while not isinstance(result, api.Response):
                step = next(steps)
                if job and step == "analysis":
                    result = await job.run(route, request, result)
                else:  # in a thread, so that waiting for the disk blocks no other request
                    result = await run_in_threadpool(route.run, step, request, library, result)
            return result

        workers = slow if route.long else quick
        return sendable(await (workers.admit(http, answer) if route.analysis else answer()))

    page.correct_media_types()
    routes = [
        Route("/", lambda _: HTMLResponse(html)),
        Route("/api/progress/{name}", progress),
        Route("/api/{path:path}", dispatch, methods=["GET", "POST", "DELETE"]),
        Route("/static/result.css", lambda _: Response(stylesheet(), media_type="text/css")),
        Mount("/static", StaticFiles(directory=page.STATIC)),
    ]
    return Starlette(routes=routes, middleware=[Middleware(Guards, hosts=hosts)], exception_handlers=_REFUSALS)
