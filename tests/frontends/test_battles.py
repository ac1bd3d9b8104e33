"""A frontend with no rules plays its battles on the server."""

import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from fastapi.testclient import TestClient

import skyagents
from skyagents.server import limits
from skyagents.server.app import create_app
from skyenv import Action, Battle, RandomCaptain, load_scenario

from .support import fault, legal, send, start, views


def serving(offer, **captains):
    app = create_app(replace(offer, captains=offer.captains | captains))
    return TestClient(app, base_url="http://localhost", raise_server_exceptions=False)


def all_that_shows(client, view):
    tails = ("/drawing", "/odds", "/hint", "/save") if view["question"] else ()
    return json.dumps(
        [view | {"id": ""}, *(client.get(f"/battles/{view['id']}{t}").text for t in tails)]
    )


@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize("opponent", ["admiral", "hasty"])
def test_a_battle_here_is_the_same_battle_as_in_python(client, offer, side, opponent):
    *earlier, last = views(client, start(client, scenario="blockade", side=side, opponent=opponent))
    saved = Battle.from_json(client.get(f"/battles/{last['id']}/save").text)
    orders, again = (order for who, order in saved.history if who == side), Battle("blockade", 1)
    captain = offer.captains["admiral"] if opponent == "admiral" else skyagents.load("search@20")
    while asked := again.asked:
        again.order(asked[0], next(orders) if asked[0] == side else again.ask(captain, asked[0]))
    events = [event for view in (*earlier, last) for event in view["events"]]
    assert [event["total"] for event in events] == [event.total for event in again.events(side)]
    assert [event["number"] for event in events] == list(range(len(events)))
    assert client.get(f"/battles/{last['id']}").json() == last | {"events": events}
    assert client.get(f"/battles/{last['id']}?since=5").json()["events"] == events[5:]
    assert (last["result"]["winner"], last["result"]["seed"]) == (again.winner, "1")


def test_the_seed_and_the_save_wait_for_the_end(client):
    *earlier, last = views(client, start(client, seed=None))
    assert len(last["result"]["seed"]) > 9 and last["result"]["seed"] not in json.dumps(earlier)
    assert fault(client.get(f"/battles/{start(client)['id']}/save")).startswith("409")


def test_nothing_shows_a_concealed_weapon_that_has_not_fired(client):
    def told(weapons):
        silent = {"weapons": weapons, "forbid": ["fire", "aim_sails", "aim_weapon", "aim_rudders"]}
        scenario = {"extends": "ambush", "rounds": 2, "sides": [silent, {"forbid": ["fire"]}]}
        battle = views(client, start(client, scenario=scenario, side=1, opponent="runner"))
        return [all_that_shows(client, view) for view in battle]

    hidden = {"kind": "petard_launcher", "arc": "starboard", "concealed": True}
    assert told([hidden]) == told([hidden, hidden | {"kind": "scorpion", "arc": "port"}])


def test_the_enemy_has_not_even_chosen_until_the_player_has_sealed(offer):
    class Witness:
        asked = 0

        def decide(self, request):
            self.asked += 1
            return RandomCaptain().decide(request)

    client = serving(offer, witness=(witness := Witness()))
    view = start(client, opponent="witness", side=1)
    assert witness.asked == 0
    send(client, view, "TRACK")
    assert witness.asked > 0


def test_a_repeated_order_is_answered_again_and_applied_once(client):
    view = send(client, start(client), "TRACK").json()
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda _: send(client, view, legal(view)[0]).json(), range(4)))
    assert answers == [answers[0]] * 4 and answers[0]["turn"] == 2


@pytest.mark.parametrize(
    ("turn", "order", "words"),
    [
        (0, "CLOSE", "409 body.turn: turn 0 has had its order, TRACK; this is turn 1"),
        (2, "DONE", "409 body.turn: this is turn 1, not 2"),
        (1, "STRIKE", "422 body.order: STRIKE is not legal now"),
        (1, "WAIT", "422 body.order: WAIT is not legal now"),
        (1, "DOME", "422 body.order: unknown order"),
        (-1, "DONE", "422 body.turn: must be a whole number"),
        (True, "DONE", "422 body.turn: must be a whole number"),
    ],
)
def test_a_bad_order_is_named_and_changes_nothing(client, turn, order, words):
    view = send(client, start(client), "TRACK").json()
    before = client.get(f"/battles/{view['id']}").json()
    assert fault(send(client, view, order, turn)).startswith(words)
    assert client.get(f"/battles/{view['id']}").json() == before


def test_a_finished_battle_takes_no_order(client):
    *_, last = views(client, start(client))
    assert fault(send(client, last, "TRACK")) == "409 body.turn: the battle is over"
    assert fault(client.get(f"/battles/{last['id']}/hint")).endswith("the battle is over")


def test_a_captain_who_fails_loses_the_player_nothing(offer):
    class Fickle:
        order = Action.RAM

        def decide(self, request):
            return [self.order] if self.order else RandomCaptain().decide(request)

    client = serving(offer, fickle=(fickle := Fickle()))
    view = start(client, opponent="fickle")
    assert send(client, view, "TRACK").status_code == 500
    assert client.get(f"/battles/{view['id']}").json() == view
    fickle.order = None
    assert send(client, view, "CLOSE").json()["turn"] == 1


def test_each_battle_has_its_own_slot_in_a_captains_memory(offer):
    class Counting:
        def __init__(self):
            self.slots = set()

        def decide(self, request):
            self.slots |= set(request.slots)
            return RandomCaptain().decide(request)

    client = serving(offer, counting=(counting := Counting()))
    for view in [start(client, opponent="counting") for _ in range(3)]:
        send(client, view, "TRACK")
    assert len(counting.slots) == 3


def test_two_hundred_battles_at_once_do_not_mix(client):
    scenario = {"extends": "duel", "rounds": 1}
    battles = [views(client, start(client, scenario=scenario, seed=n % 2)) for n in range(200)]
    stories = [[] for _ in battles]
    for _ in range(20):
        for story, battle in zip(stories, battles, strict=True):
            story += next(battle, {"events": []})["events"]
    assert stories == stories[:2] * 100 and stories[0] != stories[1]
    assert stories[0][-1]["what"] == "ending"


def test_a_full_server_drops_only_finished_and_idle_battles(offer, monkeypatch):
    monkeypatch.setattr(limits, "OPEN_BATTLES", 2)
    client = serving(offer)
    first, second = start(client), start(client)
    assert "429 path: the server is at its limit of 2" in fault(client.post("/battles", json={}))
    list(views(client, second))
    third = start(client)
    assert client.delete(f"/battles/{third['id']}").status_code == 204
    start(client)
    kept = [client.get(f"/battles/{view['id']}").status_code for view in (first, second, third)]
    assert kept == [200, 404, 404]
    monkeypatch.setattr(limits, "IDLE_SECONDS", -1)
    start(client)
    assert client.get(f"/battles/{first['id']}").status_code == 200  # the other was idler


def test_the_opponent_may_not_think_without_end_over_an_inline_scenario(client, monkeypatch):
    monkeypatch.setattr(limits, "THINKING_SECONDS", 0)
    helpless = {"condition": {"sails_lost": 4}, "speed": 0, "weapons": []}
    wanted = {"scenario": {"extends": "raid", "sides": [{}, helpless]}, "side": 1}
    answer = client.post("/battles", json=wanted | {"opponent": "hasty"})
    assert fault(answer).startswith("422 body.opponent: hasty needs over 0 seconds")
    assert list(views(client, start(client, opponent="hasty")))[-1]["result"]


def test_a_hint_is_the_admirals_likeliest_order(client):
    view = start(client)
    query = {"situation": view["question"]["situation"], "legal": legal(view)}
    chances = client.post("/captains/admiral/decide", json=query).json()["probabilities"]
    hint = client.get(f"/battles/{view['id']}/hint").json()
    assert hint == {"turn": 0, "order": max(chances, key=chances.get), "probabilities": chances}


@pytest.mark.parametrize("name", ["raid", "blockade", "sea-battle", "manta-ray", "open-skies"])
def test_an_inline_scenario_plays_as_its_file_would(client, tmp_path, name):
    (file := tmp_path / "custom.toml").write_text(
        f'extends = "{name}"\nrounds = 1\n[rules]\nwaves = 3'
    )
    inline = {"extends": name, "rounds": 1, "rules": {"waves": 3}}
    *_, last = views(client, start(client, scenario=inline))
    saved = Battle.from_json(client.get(f"/battles/{last['id']}/save").text)
    assert saved.scenario.model_dump() == Battle(load_scenario(file), 1).scenario.model_dump()


def test_an_inline_scenario_draws_its_choices(client):
    scenario = {"range": {"between": [1, 3]}, "sides": [{"ship": "sloop"}, {"ship": "Man O' War"}]}
    assert {start(client, scenario=scenario, seed=n)["scene"]["range"] for n in range(20)} == {
        1,
        2,
        3,
    }


def test_a_battle_with_no_choice_for_the_player_is_over_at_once(client):
    helpless = {"ship": "sloop", "role": "quarry", "condition": {"sails_lost": 2}, "weapons": []}
    scenario = {"rounds": 1, "range": 10, "sides": [{"ship": "galley"}, helpless]}
    assert start(client, scenario=scenario, side=1)["result"]["ending"] == "limit"
