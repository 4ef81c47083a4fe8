"""The static site in Chromium: the size of a first visit, and the speed of a return visit beside the server's.

Each return visit starts the browser anew on the same profile, with the host offline. A move is timed from the key to
the change of the board, and is on disk by then. The audit is timed from the request to the answer: "cold" includes
starting Python for analysis, and "warm" does not. A hint is timed from the key until it shows, and a review from its
link until its first curve shows. There "cold" includes loading the player's weights too.
The wait for a first visit's first verdict is timed in WebKit too.

    python bench/static_site.py [--late MOVE] [--visits N]
"""

import argparse
import gzip
import shutil
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from itertools import count
from pathlib import Path

from playwright.sync_api import sync_playwright
from roundtrip import EARLY, saved_game

from exact2048 import players, records
from exact2048.library import Library
from exact2048.web.site.build import build

ROOT = Path(__file__).parent.parent
sys.path.insert(0, str(ROOT))

from tests.web.conftest import OFFLINE, PATIENCE_MILLISECONDS, SITE_CACHE  # noqa: E402
from tests.web.drivers import WebKit  # noqa: E402
from tests.web.hosting import SUBFOLDER, Host  # noqa: E402
from tests.web.pages import ask, store_library  # noqa: E402
from tests.web.serving import Server  # noqa: E402

MOVES = 24
HINTS = 8
REVIEWED_MOVES = 1000
TARGETS = {"a 4x4 hint, warm": 200, "a review's first curve, cold": 3000, "a review's first curve, warm": 3000}
PAUSE_MILLISECONDS = 100  # between keys, as in very quick play: the last move is still being animated
WATCH = """
  const times = (self.times = { moves: [] });
  let pressed = null;
  addEventListener("keydown", (event) => (pressed = event.timeStamp), true);
  new MutationObserver((changes) => {
    if (!changes.some(({ target }) => target.closest?.("#field")) || !document.querySelector("#field .tile")) return;
    times.playable ??= performance.now();
    if (pressed !== null) times.moves.push(performance.now() - pressed);
    pressed = null;
  }).observe(document, { subtree: true, childList: true });
"""
AUDIT = """async (text) => {
  const { post } = await import(new URL("api.js", document.querySelector("script[type=module]").src));
  const started = performance.now();
  const { audits } = await post("files/audit", new Blob([Uint8Array.from(text, (letter) => letter.charCodeAt())]));
  return [performance.now() - started, audits[0].moves];
}"""
UNTIL_SHOWN = """([key, address, selector]) => new Promise((resolve, reject) => {
  const started = performance.now();
  new MutationObserver(() => {
    const problem = document.querySelector("#status.problem, #review-result > .problem");
    if (problem) reject(new Error(problem.textContent));
    if (document.querySelector(selector)?.checkVisibility()) resolve(performance.now() - started);
  }).observe(document, { subtree: true, childList: true });
  if (key) document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  else location.hash = address;
})"""


def hint(page):
    """Milliseconds until the hint shows. Its move is then played."""
    milliseconds = page.evaluate(UNTIL_SHOWN, ["i", None, "#advice .answer"])
    page.locator("#pad .best").click()
    page.wait_for_selector("#advice", state="hidden")
    return milliseconds


def first_curve(page, game):
    return page.evaluate(UNTIL_SHOWN, [None, f"review?game={game}", "#review-result .plot"])


def long_game(library, seed):
    """A saved 4x4 game that has not been reviewed, with room on its board to go on."""
    tries = (
        players.play(4, seed, index, effort=players.Effort(depth=1), max_moves=REVIEWED_MOVES) for index in count()
    )
    game = next(game for game in tries if len(game.board.tiles) < 12)
    return library.import_game(records.encode(game.record).data, "game").id


def browser_on(playwright, profile):
    program = shutil.which("chromium") or shutil.which("google-chrome")
    context = playwright.chromium.launch_persistent_context(profile, executable_path=program, args=OFFLINE)
    context.set_default_timeout(PATIENCE_MILLISECONDS)
    return context


def first_visit(context, host, library):
    page = context.new_page()
    store_library(page, host, library.read_bytes())
    host.requests.clear()
    page.goto(f"{host.url}/#play")
    page.wait_for_selector("#offline.ready")
    paths = {path.removeprefix(SUBFOLDER)[1:] or "index.html" for path in host.requests}
    sizes = {path: len(gzip.compress((host.folder / path).read_bytes(), 6)) for path in paths}
    on_demand = [path for path in paths if path.startswith("packages/")]
    later = sum(sizes[path] for path in on_demand if not path.startswith("packages/exact2048"))
    total = sum(sizes.values())
    print(
        f"A first visit, gzipped: {total / 1e6:.1f} MB in all, of which Play waits for {(total - later) / 1e6:.1f} MB"
    )
    print(f"The very first hint, with its download from this machine: {hint(page) / 1000:.1f} s")


def first_verdict(page, open_address, host):
    """Seconds from opening the site, with nothing kept, to a verdict that Python must work out."""
    started = time.perf_counter()
    open_address(f"{host.url}/#score")
    assert ask(page, "POST", "score", {"board": "2048 16 4 2", "score": "20160"})[0] == 200
    return time.perf_counter() - started


def compare_engines(playwright, host, home):
    with browser_on(playwright, home / "chromium") as context:
        page = context.new_page()
        chromium = first_verdict(page, page.goto, host)
    with WebKit("WebKitWebDriver", home / "webkit") as browser:
        webkit = first_verdict(browser, browser.open, host)
    print(f"A first verdict: {chromium:.1f} s in Chromium, {webkit:.1f} s in WebKit, {webkit / chromium:.1f}x")


def return_visit(context, url, games, replay, times):
    context.add_init_script(WATCH)
    page = context.new_page()
    page.goto(f"{url}/#play")
    page.wait_for_selector("#field .tile")
    times["until playable"].append(page.evaluate("times.playable"))
    for label, game in games.items():
        ask(page, "POST", "games/resume", {"id": game["id"]})
        page.reload()
        page.wait_for_selector("#field .tile")
        for number in range(MOVES):
            page.keyboard.press(f"Arrow{['Left', 'Down', 'Right', 'Up'][number % 4]}")
            page.wait_for_timeout(PAUSE_MILLISECONDS)
        page.keyboard.press("b")  # the board is read aloud once every move is done
        page.wait_for_selector("#speech:has-text('Row 1')", state="attached")
        times[label] += page.evaluate("times.moves")
    for state in ("cold", "warm"):
        milliseconds, moves = page.evaluate(AUDIT, replay)
        times[f"an audit of {moves:,} moves, {state}"].append(milliseconds)
    page.close()


def analysis(context, url, games, times):
    """Each of the two games is reviewed once, since a review is kept."""
    page = context.new_page()
    page.goto(f"{url}/#play")
    for state, game in zip(("warm", "cold"), games, strict=True):
        ask(page, "POST", "games/resume", {"id": game})
        page.goto(f"{url}/#play")
        page.reload()
        page.wait_for_selector("#field .tile")
        if state == "warm":
            times["a 4x4 hint, cold"].append(hint(page))
            times["a 4x4 hint, warm"] += [hint(page) for _ in range(HINTS)]
        times[f"a review's first curve, {state}"].append(first_curve(page, game))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--late", type=int, default=50_000, metavar="MOVE")
    parser.add_argument("--visits", type=int, default=1, metavar="N")
    options = parser.parse_args()
    replay = (ROOT / "tests" / "data" / "long-a.vrs").read_bytes().decode("latin-1")
    site, served = defaultdict(list), defaultdict(list)

    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        home = Path(folder)
        build(home / "site", SITE_CACHE)
        print(f"Storing a game of {options.late:,} moves...", file=sys.stderr)
        with Library(home / "library.sqlite3") as library:
            reviewed = [[long_game(library, 2 * visit + n) for n in (1, 2)] for visit in range(options.visits)]
            games = {"a move on 4x4": library.new_game(4, seed=0).as_json()}
            games |= {f"on 8x8, from move {move:,} on": saved_game(library, move - 1) for move in (EARLY, options.late)}
            library.new_game(4, seed=1)  # for the first visit's hint
        with Host(home / "site") as host:
            with browser_on(playwright, home / "profile") as context:
                first_visit(context, host, library.path)
            if shutil.which("WebKitWebDriver"):
                compare_engines(playwright, host, home)
            host.go_offline()
            for pair in reviewed:
                with browser_on(playwright, home / "profile") as context:
                    return_visit(context, host.url, games, replay, site)
                    analysis(context, host.url, pair, site)
                with Server(home) as server, browser_on(playwright, home / "profile") as context:
                    return_visit(context, server.url, games, replay, served)
                    analysis(context, server.url, pair, served)

    print(f"{'median milliseconds':34} {'site':>8} {'server':>8} {'ratio':>7} {'target':>7}")
    for name in site:
        ours, theirs = statistics.median(site[name]), statistics.median(served[name])
        print(f"{name:34} {ours:8,.1f} {theirs:8,.1f} {ours / theirs:6.1f}x {TARGETS.get(name, ''):7}")


if __name__ == "__main__":
    main()
