"""A frontend with its own rules asks for one order at a time."""

import numpy as np
import pytest

from skyagents.captains.doctrines import DOCTRINES
from skyenv import Action
from skyenv.engine.features import FEATURES, LARGEST

from .support import fault


def ask(client, case, captain="admiral", **changes):
    query = {key: case[key] for key in ("situation", "legal", "luck")}
    return client.post(f"/captains/{captain}/decide", json=query | changes)


@pytest.fixture
def stance(cases):
    return next(case for case in cases if case["legal"] == ["CLOSE", "TRACK", "WITHDRAW"])


def test_it_answers_as_the_exported_cases_do(client, cases):
    for case in cases[:200]:
        wanted = {order: case["probabilities"][Action[order]] for order in case["legal"]}
        answer = ask(client, case).json()
        assert answer == {"order": case["order"], "probabilities": pytest.approx(wanted, abs=1e-5)}


def test_without_luck_it_samples(client, stance):
    orders = {ask(client, stance, "random", luck=None).json()["order"] for _ in range(60)}
    assert orders == set(stance["legal"])


def test_names_and_flags_are_read_as_people_write_them(client, stance):
    situation = stance["situation"] | {"asked_stance": True}
    loose = ask(
        client, stance, "Admiral", situation=situation, legal=["withdraw", "Close", "track"]
    )
    assert loose.json() == ask(client, stance).json()


@pytest.mark.parametrize("captain", [*DOCTRINES, "admiral"])
def test_any_situation_within_bounds_gets_a_legal_order(client, cases, captain):
    rng, numbers = np.random.default_rng(0), [f.name for f in FEATURES if f.scale > 1]
    for case in cases[:40]:
        odd = {name: int(rng.choice([0, 1, LARGEST])) for name in rng.choice(numbers, 40)}
        answer = ask(client, case, captain, situation=case["situation"] | odd)
        assert answer.json()["order"] in case["legal"]


@pytest.mark.parametrize(
    ("quantities", "words"),
    [
        ({"own_hul": 3}, "body.situation.own_hul: unknown key; did you mean 'own_hull'"),
        ({"own_hull": None}, "body.situation.own_hull: Input should be a valid integer"),
        ({"own_hull": 0.75}, "body.situation.own_hull: Input should be a valid integer"),
        ({"own_hull": -1}, "body.situation.own_hull: Input should be greater"),
        ({"at_sea": 2}, "body.situation.at_sea: Input should be less"),
        ({"asked_range": 1}, "body.situation: exactly one of"),
        ({"asked_stance": 0}, "body.situation: exactly one of"),
    ],
)
def test_a_bad_quantity_is_named(client, stance, quantities, words):
    answer = ask(client, stance, situation=stance["situation"] | quantities)
    assert fault(answer).startswith(f"422 {words}")


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"situation": {}}, "422 body.situation.asked_stance: Field required"),
        ({"legal": []}, "422 body.legal:"),
        ({"legal": ["CLOZE"]}, "422 body.legal.0: unknown order 'CLOZE'"),
        ({"legal": [1]}, "422 body.legal.0: unknown order 1"),
        ({"legal": ["CLOSE", "RAM"]}, "422 body.legal.1: RAM is no answer to asked_stance"),
        ({"luck": 1}, "422 body.luck:"),
        ({"captain": "admirl"}, "404 path.name: unknown name 'admirl'; did you mean 'admiral'"),
        ({"captain": "os:getcwd"}, "404 path.name: must be a name"),
        ({"captain": "search"}, "422 path.name: search needs a whole battle"),
    ],
)
def test_a_bad_query_is_named(client, stance, changes, words):
    assert fault(ask(client, stance, **changes)).startswith(words)
