"""The static site: how it is built, starts, goes offline and is replaced."""

import gzip
import re
import shutil

import pytest
from playwright.sync_api import expect

from exact2048.api import limits
from exact2048.errors import InputError
from exact2048.web import page as the_page
from exact2048.web.site import downloads
from exact2048.web.site.archives import files_under
from exact2048.web.site.build import build
from tests.web.conftest import PATIENCE_MILLISECONDS, SITE_CACHE
from tests.web.helpers import SMALL_GAME, expect_board, played
from tests.web.pages import ask

pytestmark = pytest.mark.site_only

# An iPad calls itself a Mac. The instruction that tests a reference's type, 0xfb 0x14, is of garbage collection.
AS_ON_A_MAC = """
  Object.defineProperty(navigator, "platform", { value: "MacIntel" });
  self.collectsGarbage = false;
  const watch = (action) => (target, ...rest) => {
    const bytes = new Uint8Array(rest.find(Array.isArray)[0]);
    if (bytes.length < 1000 && bytes.join().includes("251,20,")) self.collectsGarbage = true;
    return Reflect[action](target, ...rest);
  };
  WebAssembly.compile = new Proxy(WebAssembly.compile, { apply: watch("apply") });
  WebAssembly.Module = new Proxy(WebAssembly.Module, { construct: watch("construct") });
"""


def test_a_first_visit_is_at_most_15_mb_gzipped_and_the_players_weights_8_more(site):
    sizes = {name: len(gzip.compress(data, 6)) for name, data in files_under(site).items()}
    [weights] = [size for name, size in sizes.items() if name.startswith("packages/weights-")]
    assert sum(sizes.values()) - weights <= 15_000_000
    assert weights <= 8_000_000


def test_it_holds_the_licences_of_what_it_hands_out(site):
    text = (site / "licences.txt").read_text(encoding="utf-8-sig")
    for owed in ["Mozilla Public License", "PYTHON SOFTWARE FOUNDATION", "NumPy Developers", "openpyxl"]:
        assert owed in text


def test_a_download_with_another_hash_is_thrown_away(tmp_path, monkeypatch):
    monkeypatch.setattr(downloads, "run", lambda _, folder: (folder / "numpy.whl").write_bytes(b"something else"))
    (tmp_path / f"numpy-{downloads.NUMPY.version}.whl").write_bytes(b"a kept copy is checked too")
    with pytest.raises(InputError, match="not the pinned"):
        downloads.fetch(downloads.NUMPY, tmp_path)
    assert b"something else" not in files_under(tmp_path).values()


def test_a_folder_with_other_files_is_not_built_over(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(InputError, match="something other than this site"):
        build(tmp_path, SITE_CACHE)
    assert files_under(tmp_path) == {"index.html": b"mine"}


def test_the_432_points_and_the_rules_can_be_read_before_python_loads_and_a_failed_load_is_told(visit, host):
    host.broken.append(".wasm")
    page = visit("")
    page.get_by_role("link", name="Same tiles, lower score?").click()
    expect(page.locator("#score-result")).to_contain_text("432")
    page.get_by_role("link", name="Rules", exact=True).click()
    expect(page.get_by_text("A tile made by a merge does not merge again in that move")).to_be_visible()
    for fold in page.locator(".experiment:not([open]) > summary").element_handles():
        fold.click()
    expect(page.locator(".experiment .answer")).to_have_count(4)
    page.get_by_role("link", name="Play", exact=True).click()
    expect(page.locator("#status")).to_contain_text("Python could not be loaded")


@pytest.mark.parametrize("lacking", ["Promise.withResolvers", "AbortSignal.any", "CSS.supports"])
def test_a_browser_that_is_too_old_is_told_so_and_shown_nothing_else(browser, host, lacking):
    host.broken.append(".wasm")
    with browser.new_context() as context:
        context.add_init_script(f"delete {lacking}")
        page = context.new_page()
        page.goto(f"{host.url}/#score")
        assert page.locator("main").inner_text().startswith("This browser is too old for this page.")
        expect(page.get_by_role("button")).to_have_count(0)


@pytest.mark.parametrize(("touch_points", "collects_garbage"), [(0, True), (5, False)], ids=["Mac", "iPad"])
def test_an_ipad_is_given_none_of_the_webassembly_that_crashes_ios_18(
    browser, host, site, touch_points, collects_garbage
):
    [worker] = site.glob("app-*/js/site/worker.js")
    script = {"body": AS_ON_A_MAC + worker.read_text(encoding="utf-8"), "content_type": "text/javascript"}
    with browser.new_context(service_workers="block") as context:
        context.add_init_script(f"Object.defineProperty(navigator, 'maxTouchPoints', {{ value: {touch_points} }})")
        context.route("**/site/worker.js", lambda route: route.fulfill(**script))
        page = context.new_page()
        for _ in ["from the start", "from the snapshot"]:
            page.goto("about:blank")
            page.goto(f"{host.url}/#play")
            page.wait_for_selector("#field .tile", timeout=PATIENCE_MILLISECONDS)
            assert page.workers[0].evaluate("self.collectsGarbage") is collects_garbage


def test_play_needs_no_numpy_and_a_package_that_is_missing_is_asked_for_again(visit, host):
    host.broken.append("numpy")
    page = visit(wait=False, service_workers="block")
    expect(page.locator("#activity")).to_contain_text("Python")
    page.wait_for_selector("#field .tile")
    expect(page.locator("#activity")).to_be_hidden()
    fetched = {name for path in host.requests for name in re.findall(r"packages/(\w+)-", path)}
    assert fetched == {"exact2048"}

    status, refusal = ask(page, "POST", "files/audit", files={"game": SMALL_GAME})
    assert (status, refusal["cause"]) == (503, "it could not be downloaded")
    host.broken.clear()
    assert ask(page, "POST", "files/audit", files={"game": SMALL_GAME})[1]["verdict"] == "consistent"


def test_a_new_version_is_used_only_whole_and_keeps_the_games_and_the_weights(
    visit, host, library, tmp_path, monkeypatch
):
    static = shutil.copytree(the_page.STATIC, tmp_path / "static")
    with (static / "css" / "base.css").open("a") as styles:
        styles.write("body { --version: new; }")
    monkeypatch.setattr(the_page, "STATIC", static)
    build(tmp_path / "new", SITE_CACHE)
    _, game = played(library, 9)
    page = visit()
    page.wait_for_selector("#offline.ready")
    assert not [path for path in host.requests if "weights" in path]
    assert ask(page, "POST", "games/1/hint", {"revision": 9, "peek": True})[0] == 200
    assert [path for path in host.requests if "weights" in path]
    old_caches = page.evaluate("caches.keys()")

    def version():
        expect_board(page, game.board)
        return page.evaluate("getComputedStyle(document.body).getPropertyValue('--version')") or "old"

    def look_for_update():
        return page.evaluate("""async () => {
          const registration = await (await navigator.serviceWorker.ready).update();
          const worker = registration.installing ?? registration.waiting;
          while (worker.state === "installing") await new Promise((resume) => (worker.onstatechange = resume));
          return worker.state;
        }""")

    [sheet] = (tmp_path / "new").glob("*/css/base.css")
    whole = sheet.read_bytes()
    sheet.write_bytes(whole[:-3])  # as in the middle of an upload to the host
    host.folder = tmp_path / "new"
    assert look_for_update() == "redundant"
    page.reload()
    assert version() == "old"

    sheet.write_bytes(whole)
    host.requests.clear()
    assert look_for_update() == "installed"
    assert not [path for path in host.requests if "/python-" in path]  # which has not changed
    host.go_offline()
    with page.expect_navigation():
        page.get_by_role("button", name="Reload to use it").click()
    assert version() == "new"
    assert ask(page, "POST", "games/1/hint", {"revision": 9, "peek": True})[0] == 200  # with the weights that it kept
    assert not set(old_caches) & set(page.evaluate("caches.keys()"))


def test_it_can_be_added_to_a_home_screen_and_refuses_past_its_limits(visit):
    page = visit()
    tools = page.context.new_cdp_session(page)
    manifest = tools.send("Page.getAppManifest")
    assert (manifest["errors"], manifest["manifest"]["startUrl"]) == ([], page.url.partition("#")[0])
    errors = {error["errorId"] for error in tools.send("Page.getInstallabilityErrors")["installabilityErrors"]}
    assert errors <= {"in-incognito"}

    refusal = page.evaluate(
        """async (size) => {
          const { post } = await import(new URL("api.js", document.querySelector("script[type=module]").src));
          return post("files/audit", new Blob([new Uint8Array(size)])).catch((error) => [error.status, error.message]);
        }""",
        limits.MAX_UPLOAD_BYTES + 1,
    )
    assert refusal[0] == 413
    assert "limit of 128 MB" in refusal[1]
