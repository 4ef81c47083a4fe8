"""The script that a move in the Play page runs, in Chromium: with the server, and in the static site.

Times are CPU milliseconds a move, from the browser's own trace, so waiting for the disk or for a busy core does not
count. "page" is the page's JavaScript, with any layout that it forces. "worker" is all that the site's workers do:
Python, SQLite and storing. "layout" is the browser's own work on styles and boxes afterwards. Painting is left out.

    python bench/move.py [--moves N]
"""

import argparse
import json
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

from playwright.sync_api import sync_playwright

from exact2048.web.site.build import build

sys.path.insert(0, str(Path(__file__).parent.parent))

from tests.web.conftest import OFFLINE, PATIENCE_MILLISECONDS, SITE_CACHE
from tests.web.hosting import Host
from tests.web.serving import Server

WARM_UP = 10
PAUSE_MILLISECONDS = 100  # between keys, as in very quick play: the last move is still being animated
SCRIPT = {"FunctionCall", "RunMicrotasks", "EventDispatch", "TimerFire", "FireAnimationFrame"}
LAYOUT = {"UpdateLayoutTree", "Layout"}


def cpu_times(trace: list[dict]) -> Counter:
    """Milliseconds by kind of work. An event inside another is counted with the outer one."""
    threads = {(e["pid"], e["tid"]): e["args"]["name"] for e in trace if e["name"] == "thread_name"}
    spent, busy_until = Counter(), Counter()
    for event in sorted((e for e in trace if "tdur" in e), key=lambda e: (e["ts"], -e["dur"])):
        thread = event["pid"], event["tid"]
        if "DedicatedWorker" in threads.get(thread, ""):
            kind = "worker"
        elif threads.get(thread) == "CrRendererMain" and event["name"] in SCRIPT | LAYOUT:
            kind = "page" if event["name"] in SCRIPT else "layout"
        else:
            continue
        if event["ts"] >= busy_until[thread]:
            busy_until[thread] = event["ts"] + event["dur"]
            spent[kind] += event["tdur"] / 1000
    return spent


def play(page, moves: int) -> None:
    """Each key is a legal move, and waits for the board that it leads to."""
    for _ in range(moves):
        facts = page.evaluate("document.getElementById('game-facts').textContent")
        direction = page.evaluate("document.querySelector('#pad [aria-disabled=false]').dataset.command")
        page.keyboard.press(f"Arrow{direction.title()}")
        page.wait_for_timeout(PAUSE_MILLISECONDS)
        while page.evaluate("document.getElementById('game-facts').textContent") == facts:
            page.wait_for_timeout(PAUSE_MILLISECONDS)


def measure(browser, url: str, size: int, moves: int) -> Counter:
    with browser.new_context() as context:
        context.set_default_timeout(PATIENCE_MILLISECONDS)
        page = context.new_page()
        page.goto(f"{url}/#play?size={size}&seed=1")
        page.wait_for_selector("#field .tile")
        page.get_by_role("button", name="Start").click()
        page.wait_for_selector("#setup", state="hidden")
        play(page, WARM_UP)
        browser.start_tracing(page=page, categories=["devtools.timeline", "v8.execute", "toplevel", "__metadata"])
        play(page, moves)
        return cpu_times(json.loads(browser.stop_tracing())["traceEvents"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--moves", type=int, default=60, metavar="N")
    moves = parser.parse_args().moves
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        build(Path(folder, "site"), SITE_CACHE)
        program = shutil.which("chromium") or shutil.which("google-chrome")
        browser = playwright.chromium.launch(executable_path=program, args=OFFLINE)
        print(f"{'':12} {'page':>7} {'worker':>7} {'script':>7} {'layout':>7}")
        with Server(Path(folder)) as server, Host(Path(folder, "site")) as host:
            for name, place in {"server": server, "site": host}.items():
                for size in (4, 8):
                    spent = measure(browser, place.url, size, moves)
                    times = spent["page"], spent["worker"], spent["page"] + spent["worker"], spent["layout"]
                    print(f"{f'{name}, {size}x{size}':12}", *(f"{time / moves:7.1f}" for time in times))


if __name__ == "__main__":
    main()
