"""The server and the static site give the same answers, though NumPy's default integer has 32 bits in the site."""

import json

import pytest
from playwright.sync_api import expect

from tests.web import samples
from tests.web.helpers import PHONE, SMALL_GAME, expect_board, upload
from tests.web.pages import ask
from tests.web.serving import Server

LARGE_CLAIMS = [
    {"board": f"{2**40} {2**39} {2**32} {2**31} 4 2", "score": "", "size": "8x8"},
    {"board": f"{2**31} {2**30} 4 2", "score": str(30 * 2**31 + 29 * 2**30 - 4 * 146_430_000), "size": "6x6"},
    {"board": "131072 65536 32768 16384 8192 4096 2048 1024 512 256 128 64 32 16 8 4", "score": "3884500"},
    {"board": "", "score": "3866948"},
    {
        "board": "65536,32768,16384,8192,4096,2048,1024,512,256,128,64,16,8,4,2,2",
        "score": "1811320",
        "score_b": "1810888",
    },
    {"board": "2 3", "score": "0"},
]


def differences(ours, theirs, place=""):
    """Fractions may differ in their last digits, as the two have different libraries for exp and log."""
    if isinstance(ours, dict) and isinstance(theirs, dict) and ours.keys() == theirs.keys():
        keys = ours.keys() - {"started", "played"}
    elif isinstance(ours, list) and isinstance(theirs, list) and len(ours) == len(theirs):
        keys = range(len(ours))
    else:
        expected = pytest.approx(theirs, rel=1e-8, abs=1e-300) if isinstance(theirs, float) else theirs
        return [] if type(ours) is type(theirs) and ours == expected else [f"{place}: {ours!r:.200} != {theirs!r:.200}"]
    return [found for key in keys for found in differences(ours[key], theirs[key], f"{place}/{key}")]


@pytest.mark.site_only
def test_both_give_the_same_json_for_every_real_replay_and_known_claim(visit, browser, home, data, public):
    replays = [public / name for name in json.loads((public / "expected.json").read_text())] + [data / "long-a.vrs"]
    others = [public / "final-boards.csv", *sorted((data / "faults").iterdir())]
    known = json.loads((data / "cases.json").read_text())["claims"]
    requests = [
        *samples.PLAYING,
        *samples.ANALYSING,
        *(("POST", "files/audit", None, {path.name: path.read_bytes()}) for path in replays + others),
        *(("POST", "files/replay", None, {path.name: path.read_bytes()}) for path in replays),
        *(("POST", "score", {"board": claim["board"], "score": claim["score"]}, None) for claim in known),
        *(("POST", "score", claim, None) for claim in LARGE_CLAIMS),
        ("GET", "games/99", None, None),
        ("POST", "games/1/move", {"revision": 0, "direction": "up"}, None),
        ("GET", "nowhere", None, None),
    ]
    site, found, statuses = visit("audit"), [], []
    with Server(home) as server, browser.new_context() as context:
        served = context.new_page()
        served.goto(f"{server.url}/#audit")
        for request in requests:
            ours, theirs = list(ask(site, *request)), list(ask(served, *request))
            found += differences(ours, theirs, f"{request[1]} {list(request[3] or [request[2]])}")[:3]
            statuses.append(theirs[0])
    assert found == []
    assert statuses[-4:] == [422, 404, 409, 404]
    assert set(statuses[:-4]) == {200, 204}


@pytest.mark.site_only
def test_the_browser_decodes_pictures_for_the_site_and_a_damaged_one_spoils_no_other(visit, public):
    folder = public.parents[1] / "screenshots"
    expected = json.loads((folder / "expected.json").read_text())
    page = visit("audit")
    for name in ["game-over-65536.png", "no-score.jpg"]:
        [audit] = ask(page, "POST", "files/audit", files={name: (folder / name).read_bytes()})[1]["audits"]
        assert (audit["board"], audit["score"]) == (expected[name]["board"], expected[name]["score"])
    whole = (folder / "opening.png").read_bytes()
    upload(page, {"cut.png": whole[:200], "whole.png": whole})
    expect(page.locator(".file > summary .badge")).to_have_text(["unreadable", "consistent"])


@pytest.mark.everyday
def test_long_work_shows_its_progress_holds_up_no_move_and_can_be_cancelled(visit, data):
    page = visit()
    page.evaluate(
        """async (text) => {
          const { post } = await import(new URL("api.js", document.querySelector("script[type=module]").src));
          const replay = new Blob([Uint8Array.from(text, (letter) => letter.charCodeAt())]);
          self.outcome = post("files/review", replay).catch((error) => error.message);
        }""",
        (data / "long-a.vrs").read_bytes().decode("latin-1"),
    )
    expect(page.locator("#activity")).to_contain_text("of 59,627")
    _, game = ask(page, "POST", "games", {})
    move = {"revision": 0, "direction": game["legal"][0]}
    assert ask(page, "POST", f"games/{game['id']}/move", move)[1]["moves"] == 1
    assert ask(page, "POST", "lab/merge", {"row": "2 2 2 2"})[1]["with_guard"]["gain"] == 8
    page.get_by_role("button", name="Cancel").click()
    assert page.evaluate("self.outcome") == "It was stopped."
    expect(page.locator("#activity")).to_be_hidden()
    assert ask(page, "POST", "files/audit", files={"game": SMALL_GAME})[1]["verdict"] == "consistent"


@pytest.mark.site_only
def test_a_new_user_plays_reloads_audits_and_saves_a_report_on_a_phone_and_again_offline(visit, host, public):
    name = "player_3x3_2026-09-20_11976.vrs"
    page = visit(**PHONE)
    for moves in (1, 2):
        [game] = ask(page, "GET", "games")[1]
        direction = ask(page, "GET", f"games/{game['id']}")[1]["legal"][0]
        page.get_by_role("button", name=f"Move {direction}").tap()
        [game] = ask(page, "GET", "games")[1]
        assert game["moves"] == moves
        page.reload()
        expect_board(page, game["board"])

        page.get_by_role("link", name="Audit", exact=True).tap()
        upload(page, {name: (public / name).read_bytes()})
        expect(page.locator(".file > summary .badge")).to_have_text(["consistent"])
        with page.expect_download() as started:
            page.get_by_role("button", name="Download report").tap()
        assert "11,976" in started.value.path().read_text(encoding="utf-8")
        page.get_by_role("button", name="Clear the case").tap()
        expect(page.locator(".file")).to_have_count(0)

        page.wait_for_selector("#offline.ready")
        host.go_offline()
        page.goto(f"{host.url}/")
        page.get_by_role("link", name="Play", exact=True).tap()
        expect_board(page, game["board"])
