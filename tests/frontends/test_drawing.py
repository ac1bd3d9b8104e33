"""The one drawing, in each of its uses."""

import copy
import json
import pickle
from xml.etree import ElementTree

import numpy as np
import pygame
import pytest
from PIL import Image

import skyenv
from skyagents.replay import formats
from skyenv import SCENARIOS, Action, Battle
from skyenv.render.drawing import HEIGHT, WIDTH
from skyenv.render.pixels import picture
from tests.game.support import SKIRMISH, begun, fought, make, play
from tests.rules.table import galley, scenario

from .support import MARKUP


def texts(svg):
    return [text.text for text in ElementTree.fromstring(svg).findall(".//{*}text")]


def test_each_die_is_kept_and_adds_up_to_its_total():
    battle = fought(picks=0)
    while not battle.over:
        battle = play(battle.copy(), len(battle.history) + 1)
        battle.events(0)
    rolls = [event for event in battle.events() if event.dice]
    assert len(rolls) > 20
    assert all((len(roll.thrown), sum(roll.thrown)) == (roll.dice, roll.total) for roll in rolls)
    assert Battle("duel", dice=[3]).events()[0].thrown == ()


@pytest.mark.parametrize("name", SCENARIOS)
def test_every_moment_of_a_battle_is_drawn_with_its_figures(name):
    battle = Battle(name, 2)
    while not battle.over:
        scene, shown = play(battle, len(battle.history) + 1).scene(), texts(battle.draw())
        assert {scene.heading, *(str(ship.sails) for ship in scene.ships)} <= set(shown)


def test_a_battle_before_its_sighting_or_with_no_events_is_drawn():
    assert "Before the sighting" in texts(Battle("raid", dice=[], wait=True).draw())
    assert "Pirate" in texts(Battle("raid", events=False)._repr_svg_())


def test_a_concealed_weapon_is_drawn_only_for_its_side_and_the_referee():
    battle = Battle("ambush", 0)
    assert ["petard" in battle.draw(side) for side in (None, 0, 1)] == [True, True, False]


@pytest.mark.parametrize("name", [MARKUP, "W" * 60, "天空の船 🚀", "a\uffffb", "{0} %s"])
def test_a_name_stays_text(name):
    svg = Battle(scenario(galley(name=name), galley()), 0).draw()
    assert name.replace("\uffff", "") in ElementTree.fromstring(svg).find("{*}desc").text
    assert "<img" not in svg and picture(svg).size == (WIDTH, HEIGHT)


@pytest.mark.parametrize("form", [make, skyenv.env, skyenv.parallel_env])
def test_rgb_array_is_the_drawing(form):
    env = begun(form(scenario=SKIRMISH, render_mode="rgb_array"))
    frame = env.render()
    assert (frame.shape, frame.dtype) == ((HEIGHT, WIDTH, 3), np.uint8)
    assert np.array_equal(frame, picture(env.battle.draw()))


def test_human_shows_the_drawing_in_a_window_until_it_is_closed():
    env = begun(make(render_mode="human", seat=0))
    env.step(Action.CLOSE)
    shown = pygame.image.tobytes(env._window._screen.get_surface(), "RGB")
    assert shown == picture(env.battle.draw()).tobytes()
    for twin in (copy.deepcopy(env), pickle.loads(pickle.dumps(env))):
        assert twin.battle.history == env.battle.history
    pygame.event.post(pygame.event.Event(pygame.WINDOWCLOSE))
    env.render()
    env.reset()
    assert env._window._screen is None


@pytest.fixture
def saved(tmp_path):
    battle = play(Battle(scenario(galley(name=MARKUP), galley(), range=2, rounds=2), 0))
    (tmp_path / "fight.json").write_text(battle.to_json())
    return battle


def test_a_replay_is_one_page_that_ends_as_the_battle_did(skyenv, saved, tmp_path):
    assert json.loads(skyenv("replay fight.json --json")[1]) == {"file": "fight.html"}
    page = (tmp_path / "fight.html").read_text(encoding="utf-8")
    assert saved.draw() in page.rpartition("<template>")[2]
    assert page.count("<template>") > 4 and "<img" not in page
    assert "http" not in page.replace("http://www.w3.org/2000/svg", "")


def test_a_replay_is_a_gif(skyenv, saved, tmp_path):
    assert skyenv("replay fight.json --out new/fight.GIF")[0] == 0
    with Image.open(tmp_path / "new" / "fight.GIF") as gif:
        assert gif.n_frames > 4
        gif.seek(gif.n_frames - 1)
        difference = np.array(gif.convert("RGB"), int) - picture(saved.draw())
    assert np.abs(difference).mean() < 4


def test_a_replay_for_one_side_keeps_the_others_secrets(skyenv, tmp_path):
    (tmp_path / "a.json").write_text(Battle("ambush", 0).to_json())
    skyenv("replay a.json --side 1")
    assert "petard" not in (tmp_path / "a.html").read_text(encoding="utf-8")


def test_a_battle_that_waits_for_real_dice_replays(skyenv, tmp_path):
    battle = Battle("duel", dice=[3, 9], wait=True)
    battle.order_both(Action.CLOSE, Action.WITHDRAW)
    (tmp_path / "a.json").write_text(battle.to_json())
    skyenv("replay a.json")
    assert "contests, 3d against 12: 9" in (tmp_path / "a.html").read_text(encoding="utf-8")


def test_a_bad_replay_is_refused_and_overwrites_nothing(skyenv, saved, tmp_path, monkeypatch):
    (tmp_path / "fight.html").write_text("mine")
    assert "exists, and is left as it is" in skyenv("replay fight.json")[0]
    assert "must end in .html or .gif" in skyenv("replay fight.json --out fight.json")[0]
    assert "not valid JSON" in skyenv("replay fight.html")[0]
    monkeypatch.setattr(formats, "MOST_GIF_FRAMES", 3)
    assert "limit of 3 frames" in skyenv("replay fight.json --out a.gif")[0]
    assert (tmp_path / "fight.html").read_text() == "mine"
