"""The page and a replay, in a real browser."""

import re

import pytest
from playwright.sync_api import expect, sync_playwright

from skyenv import Battle
from tests.game.support import play
from tests.rules.table import galley, scenario

from .support import MARKUP, ROOT


@pytest.fixture(scope="module")
def browser(tool):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=tool("chromium"))


@pytest.fixture
def page(browser):
    """Fails the test on a script's error, a dialog, or a request to anywhere else."""
    page, faults = browser.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: faults.append(dialog))
    page.on("console", lambda note: "Content Security" in note.text and faults.append(note.text))
    page.route(re.compile(r"^https?://(?!127\.0\.0\.1:)"), lambda route: faults.append(route))
    expect.set_options(timeout=30_000)
    yield page
    page.close()
    assert not faults


def set_sail(page, address, scenario="raid", side=0):
    page.goto(address)
    for name, value in (("scenario", scenario), ("side", side), ("opponent", "rammer")):
        page.locator(f"input[name={name}][value='{value}']").check()
    page.keyboard.press("Enter")
    wait_for_turn(page, 0)


def wait_for_turn(page, turn):
    page.locator(f"#battle[data-turn='{turn}']").wait_for()


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_whole_battle_by_keyboard_on_the_admirals_hints(page, address):
    set_sail(page, address)
    expect(page.locator("#orders button").first).to_contain_text(re.compile(r"\d+% you may close"))
    turn = 0
    while page.locator("#afterwards").is_hidden():
        page.keyboard.press("h")
        page.locator("#orders .hinted:focus").wait_for()
        page.keyboard.press("Enter")
        wait_for_turn(page, turn := turn + 1)
    expect(page.locator("#question")).to_have_text(re.compile(r"(Victory!|Defeat\.|Honors even)"))
    with page.expect_download() as download:
        page.locator("#save").click()
    battle = Battle.from_json(download.value.path().read_text())
    dice = [str(die) for e in battle.events(0) if e.dice <= 40 for die in e.thrown]
    assert page.locator(".dice i").all_text_contents() == dice
    assert page.locator("#trouble").is_hidden()
    page.get_by_text("Fight again").click()
    wait_for_turn(page, 0)


def test_a_reload_on_a_phone_finds_the_same_battle_and_names_stay_text(page, address):
    page.set_viewport_size({"width": 360, "height": 740})
    set_sail(page, address, "marked", side=1)
    for turn in (1, 2):
        page.keyboard.press("ArrowUp")
        page.keyboard.press("Enter")
        wait_for_turn(page, turn)
    before = [page.locator(part).inner_text() for part in ("#events", "#question", "#ships")]
    page.reload()
    wait_for_turn(page, 2)
    assert [
        page.locator(part).inner_text() for part in ("#events", "#question", "#ships")
    ] == before
    assert MARKUP in before[0] and page.locator("main img").count() == 0 and fits(page)
    page.get_by_text("New battle").click()
    expect(page.locator("#sides")).to_be_visible()
    assert fits(page)


def test_a_tab_that_has_fallen_behind_catches_up(page, address):
    set_sail(page, address)
    orders = page.url.replace("#", "battles/") + "/orders"
    assert page.request.post(orders, data={"turn": 0, "order": "TRACK"}).ok
    page.keyboard.press("1")
    wait_for_turn(page, 1)
    expect(page.locator("#trouble")).to_contain_text("has had its order, TRACK")


def test_an_order_keeps_its_key_when_others_drop_out(page, address):
    set_sail(page, address)
    for turn, key in enumerate("22", 1):  # track, then climb
        page.keyboard.press(key)
        wait_for_turn(page, turn)
    assert page.locator("#orders [value=CLIMB]").count() == 0
    expect(page.locator("#orders [value=EVADE] kbd")).to_have_text("6")


def test_a_battle_that_is_gone_leads_to_a_new_one(page, address):
    page.goto(f"{address}/#gone")
    expect(page.locator("#trouble")).to_contain_text("no battle here has this id")
    expect(page.locator("#muster")).to_be_visible()


def test_the_javascript_loader_runs_in_a_browser(page, exported, cases):
    source = (ROOT / "agents" / "js" / "captain.js").read_text(encoding="utf-8")
    decide = """async ([source, weights, cases]) => {
        const { Captain } = await import(`data:text/javascript,${encodeURIComponent(source)}`);
        const captain = new Captain(weights);
        return cases.map((each) => captain.decide(each.situation, each.legal, () => each.luck));
    }"""
    orders = page.evaluate(decide, [source, (exported / "captain.json").read_text(), cases[:20]])
    assert orders == [case["order"] for case in cases[:20]]


def test_a_replay_steps_by_keyboard(skyenv, page, tmp_path):
    battle = play(Battle(scenario(galley(name=MARKUP), galley(), range=2, rounds=2), 0))
    (tmp_path / "a.json").write_text(battle.to_json())
    skyenv("replay a.json")
    page.goto((tmp_path / "a.html").as_uri())
    page.locator("#step").press("ArrowRight")
    expect(page.locator("#count")).to_have_text(re.compile(r"^2 / "))
    page.keyboard.press("End")
    expect(page.locator("main")).to_contain_text(battle.scene().heading)
    assert page.title().startswith(MARKUP) and page.locator("img").count() == 0
