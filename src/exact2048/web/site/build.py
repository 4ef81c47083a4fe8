"""Putting the site together.

Scripts, styles and Python all have a fingerprint of their contents in their path. So no cache, in a browser or at a
host, can give a page the code of another version.
"""

import base64
import hashlib
import json
import shutil
from collections.abc import Mapping
from pathlib import Path

from exact2048.api import Json, Request, limits, table
from exact2048.errors import InputError
from exact2048.show.html import stylesheet
from exact2048.web import page
from exact2048.web.site.archives import PACKAGES, Files, files_under, fingerprint, python_files
from exact2048.web.site.home_screen import home_screen_files
from exact2048.web.site.licences import licences

_SERVICE_WORKER = Path(__file__).with_name("sw.js")


def build(folder: Path, cache: Path) -> None:
    """Write the site to `folder`, in place of an earlier one. Downloads are kept in `cache`."""
    _refuse_other_contents(folder)
    files = _site_files(cache)
    for old in folder.glob("[!.]*"):  # what is hidden, such as .git, stays
        shutil.rmtree(old) if old.is_dir() else old.unlink()
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def _refuse_other_contents(folder: Path) -> None:
    mark = folder / "licences.txt"
    is_ours = mark.is_file() and mark.read_bytes().startswith("exact2048\n".encode("utf-8-sig"))
    if not is_ours and any(folder.glob("[!.]*")):
        raise InputError(str(folder), "it holds something other than this site", "Choose a new or an empty folder")


def _site_files(cache: Path) -> Files:
    runtime, archives = python_files(cache)
    static = files_under(page.STATIC) | {"result.css": stylesheet().encode()}
    runtime_folder, static_folder = f"python-{fingerprint(runtime)}", f"app-{fingerprint(static)}"
    paths = {name: f"packages/{name}-{fingerprint({name: data})}.zip" for name, data in archives.items()}
    files = {
        "licences.txt": licences(cache).encode("utf-8-sig"),  # hosts name no encoding for text
        **{f"{runtime_folder}/{name}": data for name, data in runtime.items()},
        **{f"{static_folder}/{name}": data for name, data in static.items()},
        **{paths[name]: data for name, data in archives.items()},
        **home_screen_files(),
    }
    at_start = [paths[name] for name, package in PACKAGES.items() if not package.module]
    fetched_at_start = [*at_start, *(f"{runtime_folder}/{name}" for name in runtime if not name.endswith(".js"))]
    settings = {
        "runtime": runtime_folder,
        "archives": at_start,
        "startBytes": sum(len(files[path]) for path in fetched_at_start),
        "onDemand": {package.module: paths[name] for name, package in PACKAGES.items() if package.module},
        "titles": {paths[name]: package.title for name, package in PACKAGES.items()},
        "limits": {
            "upload": limits.MAX_UPLOAD_BYTES,
            "pixels": limits.MAX_PIXEL_BYTES,
            "library": limits.MAX_STORED_BYTES,
        },
        "examples": [_example(route, fields) for route in table.all_routes() for fields in route.examples],
    }
    version = fingerprint(files | {"index.html": page.render(static_folder, settings).encode()})
    files["index.html"] = page.render(static_folder, settings | {"version": version}).encode()
    optional = [paths[name] for name, package in PACKAGES.items() if package.is_optional]
    return files | {"sw.js": _service_worker(files, optional, version)}


def _example(route: table.Route, fields: Mapping[str, str]) -> Json:
    assert route.analysis
    return {"path": route.path, "fields": fields, "answer": route.analysis(Request(fields))}


def _service_worker(files: Files, optional: list[str], version: str) -> bytes:
    hashes = {name: f"sha256-{base64.b64encode(hashlib.sha256(files[name]).digest()).decode()}" for name in files}
    constants = {"VERSION": version, "FILES": hashes, "OPTIONAL": optional}
    lines = [f"const {name} = {json.dumps(value, indent=2, sort_keys=True)};\n" for name, value in constants.items()]
    return "".join(lines).encode() + _SERVICE_WORKER.read_bytes()
