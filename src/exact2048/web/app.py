"""The routes, the page and the guards, put together as a server."""

from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from exact2048 import api
from exact2048.api import table
from exact2048.api.requests import SEE_ROUTES
from exact2048.errors import InputError
from exact2048.library import Library
from exact2048.web import page
from exact2048.web.guards import Guards, Hosts, refuse, sendable
from exact2048.web.workers import Job, Workers


def create_app(library: Library, hosts: Hosts, quick: Workers, slow: Workers) -> FastAPI:
    """Hints, exports and scores have `quick` to themselves, so they never queue behind an audit or experiment."""
    app = FastAPI(openapi_url=None)  # its documentation pages would load from a CDN
    app.add_middleware(Guards, hosts=hosts)
    html = page.render()

    @app.get("/")
    async def index() -> HTMLResponse:
        return HTMLResponse(html)

    @app.get("/api/progress/{name}")
    async def progress(name: str) -> JSONResponse:
        return JSONResponse(quick.progress(name) or slow.progress(name))

    @app.api_route("/api/{path:path}", methods=["GET", "POST", "DELETE"])
    async def dispatch(http: Request, path: str) -> Response:
        path = path.removesuffix("/")
        route = table.find(http.method, path)

        async def answer(job: Job | None = None) -> api.Response:
            request = route.read(path, http.url.query, http.headers.get("content-type", ""), await http.body())
            result: api.Response | tuple[Any, ...] = ()
            steps = iter(route.steps)
            while not isinstance(result, api.Response):
                step = next(steps)
                if job and not step.uses_library:
                    result = await job.run(step, request, result)
                else:  # in a thread, so that waiting for the disk blocks no other request
                    result = await run_in_threadpool(step.run, request, library, result)
            return result

        workers = slow if route.long else quick
        return sendable(await (workers.admit(http, answer) if route.analysis else answer()))

    @app.exception_handler(InputError)
    async def bad_input(_: Request, error: InputError) -> Response:
        return refuse(error)

    @app.exception_handler(ClientDisconnect)
    async def cut_short(_: Request, __: ClientDisconnect) -> Response:
        return refuse(api.Refusal(400, "request", "it was cut short", "Send it again"))

    @app.exception_handler(HTTPException)
    async def no_route(_: Request, error: HTTPException) -> Response:
        return refuse(api.Refusal(error.status_code, "request", error.detail.lower(), SEE_ROUTES))

    page.correct_media_types()
    app.mount("/static", StaticFiles(directory=page.STATIC))
    return app
