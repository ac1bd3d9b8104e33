"""What a request may name, who may send it, and how large it may be."""

import json
import socket

import httpx2
import pytest
from fastapi.testclient import TestClient

from skyagents.server.app import create_app
from skyagents.server.offer import Offer
from skyenv import SkyenvError

from .support import ROOT, fault

SHIP, SCENARIO = (str(ROOT / "configs" / f) for f in ("ships/kestrel.toml", "scenarios/chase.toml"))
JSON = {"content-type": "application/json"}
GAME = "http://localhost:5173"


@pytest.mark.parametrize(
    ("wanted", "words"),
    [
        ({"scenario": SCENARIO}, "scenario: must be a name, and no path"),
        ({"scenario": "../raid"}, "scenario: must be a name, and no path"),
        ({"scenario": {"extends": SCENARIO}}, "scenario.extends: must be a name, and no path"),
        ({"scenario": {"one_of": [{"extends": SCENARIO}]}}, "scenario.extends: must be a name"),
        ({"scenario": {"extends": ["raid"]}}, "scenario.extends: unknown name"),
        ({"scenario": {"sides": [{"ship": SHIP}] * 2}}, "scenario.sides.0.ship: must be a class"),
        ({"opponent": "skyenv:RandomCaptain"}, "opponent: must be a name, and no path or module"),
        ({"opponent": "human"}, "opponent: unknown name"),
        ({"opponent": "search@50000"}, "opponent: unknown name"),
        ({"scenario": {"extends": "raid", "rounds": 101}}, "scenario.rounds"),
        (
            {"scenario": {"extends": "raid", "ronds": 3}},
            "scenario.ronds: unknown key; did you mean",
        ),
        ({"scenario": {"extends": "raid", "sides": [{"captain": 99}]}}, "scenario.sides.0.captain"),
        ({"scenario": {"extends": "raid", "range": {"between": 1}}}, "scenario.range.between"),
        ({"scenario": {"extends": "raid", "name": "\ud800"}}, "scenario.name"),
        (
            {"scenario": {"sides": json.loads("[" * 99 + "]" * 99)}},
            "scenario: its tables and lists",
        ),
        ({"scenario": {"extends": "raid", "hulls": {"galley": {"size": 21}}}}, "scenario.sides.0"),
        ({"scenario": 3}, "scenario: must be the name"),
        ({"side": 2}, "side: must be a whole number from 0 to 1"),
        ({"seed": -1}, "seed: must be a whole number"),
        ({"seat": 0}, "seat: unknown key"),
    ],
)
def test_a_bad_start_is_named(client, wanted, words):
    answer = client.post("/battles", content=json.dumps(wanted), headers=JSON)
    assert fault(answer).startswith(f"422 body.{words}")


@pytest.mark.parametrize(
    ("content", "headers", "words"),
    [
        (b"{", JSON, "400 body: this is not valid JSON: Expecting"),
        (b"\xff\xff", JSON, "400 body"),
        (b"[" * 50_000, JSON, "400 body"),
        (b"{}", {"content-type": "text/plain"}, "415 header.content-type"),
        (b" " * 100_001, JSON, "413 body: this is past the limit of 100,000 bytes"),
        (iter([b" " * 60_000] * 2), JSON, "413 body: this is past the limit of 100,000 bytes"),
    ],
    ids=["cut short", "not text", "too deep", "not json", "too long", "too long a stream"],
)
def test_a_bad_body_is_named(client, content, headers, words):
    assert fault(client.post("/battles", content=content, headers=headers)).startswith(words)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 201),
        ({"origin": "http://localhost"}, 201),
        ({"origin": GAME}, 201),
        ({"host": "[::1]:8000", "origin": "http://[::1]:8000"}, 201),
        ({"origin": "http://localhost:9999"}, 403),
        ({"origin": "https://example.com"}, 403),
        ({"origin": "null"}, 403),
        ({"host": "example.com", "origin": "http://example.com"}, 403),
        ({"host": "example.com"}, 403),
    ],
)
def test_only_its_own_pages_and_allowed_sites_may_call(offer, headers, status):
    client = TestClient(
        create_app(offer, origins=[f"{GAME.upper()}/"]), base_url="http://localhost"
    )
    answer = client.post("/battles", json={}, headers=headers)
    assert answer.status_code == status
    assert ("access-control-allow-origin" in answer.headers) == (headers.get("origin") == GAME)


def test_a_browser_may_ask_leave_to_send_json_only_for_an_allowed_site(offer, client):
    asking = {"origin": GAME, "access-control-request-method": "POST"}
    asking["access-control-request-headers"] = "content-type"
    assert client.options("/battles", headers=asking).status_code == 403
    allowing = TestClient(create_app(offer, origins=[GAME]), base_url="http://localhost")
    assert allowing.options("/battles", headers=asking).status_code == 200


@pytest.mark.parametrize("origin", ["*", "localhost:5173", "http://localhost/game"])
def test_an_origin_that_could_never_match_is_refused(offer, origin):
    with pytest.raises(SkyenvError, match="is not an origin"):
        create_app(offer, origins=[origin])


def test_own_captains_and_scenarios_are_offered_without_their_paths(exported):
    offer = Offer.of([f"mine={exported}", "skyenv:RandomCaptain", "admiral"], [SCENARIO, "raid"])
    assert list(offer.captains)[:3] == ["mine", "RandomCaptain", "random"]
    assert list(offer.scenarios)[:2] == ["chase", "ambush"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--captain admiral=rammer", "needs a name of its own"),
        ("--captain human", "a human cannot be offered"),
        ("--captain ramer", "did you mean 'rammer'"),
        ("--scenario absent.toml", "there is no scenario file"),
        ("--host ''", "--host is empty"),
    ],
)
def test_a_bad_offer_stops_the_server_from_starting(skyenv, options, words):
    assert words in skyenv(f"serve --port 0 {options}")[0]


def test_a_port_in_use_is_named_before_anything_is_loaded(skyenv):
    with socket.create_server(("127.0.0.1", 0)) as ours:
        status, _, notices = skyenv(f"serve --port {ours.getsockname()[1]}")
    assert "already in use" in status and not notices


def test_a_refused_origin_is_logged_once(client, caplog):
    for _ in range(2):
        client.get("/captains", headers={"origin": "http://localhost:4321"})
    assert caplog.text.count("localhost:4321") == 1


def test_the_real_server_has_its_docs_and_names_no_folder(address):
    with httpx2.Client(base_url=address, trust_env=False) as client:
        assert "/battles/{battle}/orders" in client.get("/openapi.json").json()["paths"]
        assert "https://" not in client.get("/docs").text
        listed = client.get("/scenarios").text
        assert "marked" in listed and "private-folder" not in listed
