"""`skyenv tactics`, at the least effort. `benchmarks/lab.py` shows that its figures are right."""

import csv
import json
from html.parser import HTMLParser
from pathlib import Path

import pytest

from skyagents.lab.measuring.adaptation import Adaptation
from skyagents.lab.parts import Effort
from skyagents.lab.reports.writing import write_report
from skyagents.lab.tactics import tactics
from skyenv import Battle

pytestmark = pytest.mark.usefixtures("lab_parts")

QUICK = "--effort 0.01 --adaptations 2 --cores 1"
NAMES = "=1+1 $x^2$ <script>alert(1)</script>", "@帆船 <img src=x onerror=alert(2)>"
ADRIFT = 'range = 10\nrounds = 1\n[[sides]]\nship = "sloop"\ncondition.sails_lost = 2\n'
SHORT = 'extends = "raid"\nrounds = 2\nrange = 1\n'


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    sides = "".join(f"[[sides]]\nname = {json.dumps(name)}\n" for name in NAMES)
    (folder / "odd.toml").write_text(f'extends = "raid"\nname = "</title>../up"\n{sides}')
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("skyagents.lab.parts.FOLDER", folder)
        return tactics(folder / "odd.toml", Effort(0.06, 2, cores=1))


@pytest.fixture
def measured(monkeypatch):
    """The numbers of the adaptations that are run."""
    numbers, measure = [], Adaptation.measure

    def counting(self, on_progress):
        numbers.append(self.number)
        return measure(self, on_progress)

    monkeypatch.setattr(Adaptation, "measure", counting)
    return numbers


def test_every_order_has_a_price_and_a_use(study):
    prices = {(price.side, price.order): price for price in study.prices}
    assert len(prices) == 48
    assert all(price.ci95[0] <= price.price <= price.ci95[1] for price in study.prices)
    assert prices[0, "CLOSE"].price > 0.3 and prices[0, "CLOSE"].uses_a_battle.value > 3
    launch = prices[0, "LAUNCH"]
    assert (launch.price, launch.ci95, launch.verdict) == (0, (0, 0), "never usable")


def test_the_balance_adds_up(study):
    balance = study.balance
    assert sum(side.score for side in balance.sides) == pytest.approx(1)
    assert sum(each.share.value for each in balance.endings) == pytest.approx(1)
    escape = balance.endings[0]
    assert escape.won_by_side_1.value == escape.share.value > escape.won_by_side_0.value


def test_habits_are_by_the_range_at_which_an_order_was_given(study):
    ranges = {"GRAPPLE": set(), "AIM_SAILS": set()}
    for habit in study.habits:
        if habit.by == "range" and habit.order in ranges:
            ranges[habit.order].add(habit.at)
    assert ranges == {"GRAPPLE": {0}, "AIM_SAILS": {0, 1, 2, 3, 4}}
    assert study.course[0].range.value == pytest.approx((10 + 10 + 9 + 9 + 8 + 7) / 6, abs=0.3)


def test_the_typical_battle_replays_to_a_common_ending(study):
    battle = Battle.replay(study.typical_battle)
    alike = (each for each in study.balance.endings if battle.ending.name in each.ending.upper())
    assert battle.over and sum(each.share.value for each in alike) > 0.15


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


def test_the_report_stands_alone_and_names_stay_text(study, tmp_path):
    page, figures, sheet = write_report(study, tmp_path / "out").files
    assert page == tmp_path / "out" / "tactics-title-up.html"
    outer = Page(page.read_text("utf-8"))
    (replay,) = (Page(given["srcdoc"]) for tag, given in outer.tags if tag == "iframe")
    assert [tag for tag, _ in outer.tags + replay.tags if tag in ("script", "img")] == ["script"]
    links = [v for _, given in outer.tags for k, v in given.items() if k.endswith(("href", "src"))]
    assert all(link.startswith(("#", "data:")) for link in links)
    found = json.loads(figures.read_text())
    assert all(sentence in outer.text for sentence in found["findings"])
    assert outer.text.count(NAMES[0]) > 5

    rows = list(csv.DictReader(sheet.read_text("utf-8-sig").splitlines()))
    assert [row["ship"] for row in rows[:2]] == [f"'{name}" for name in NAMES]
    assert [
        [float(row[key]) for key in ("value", "low", "high")]
        for row in rows
        if row["figure"] == "price"
    ] == [[each["price"], *each["ci95"]] for each in found["prices"]]

    figures.write_text("my notes")
    assert write_report(study, page).files[0].name == "tactics-title-up-2.html"
    assert figures.read_text() == "my notes"


def test_a_study_resumes_and_is_never_answered_from_stale_parts(measured, lab_parts, tmp_path):
    (path := tmp_path / "short.toml").write_text(SHORT)
    first = tactics(path, Effort(0.001, 2, cores=1))
    (kept := next(lab_parts.glob("*/1.npz"))).write_bytes(kept.read_bytes()[:500])
    path.write_text(f"# the same battle\n{SHORT}")
    assert tactics(path, Effort(0.001, 2, cores=1)) == first
    assert measured == [0, 1, 1]
    path.write_text(f"{SHORT}rules.climb_bonus = 3")
    tactics(path, Effort(0.001, 2, cores=1))
    assert measured[3:] == [0, 1]


def test_the_command_prints_what_it_writes_though_one_side_has_no_choices(skyenv):
    Path("gone.toml").write_text(f'{ADRIFT}[[sides]]\nship = "sloop"')
    status, out, _ = skyenv(f"tactics gone.toml {QUICK} --json")
    assert status == 0 and json.loads(out) == json.loads(Path("tactics-gone.json").read_text())
    assert {each["side"] for each in json.loads(out)["prices"] if each["usable"]} == {1}


def test_a_battle_with_no_choices_is_refused(skyenv):
    Path("still.toml").write_text(ADRIFT + ADRIFT[ADRIFT.index("[[") :])
    assert "neither captain ever has a decision" in skyenv(f"tactics still.toml {QUICK}")[0]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("nowhere", "unknown scenario"),
        ("raid --effort 0", "effort must be from"),
        ("raid --effort nan", "effort must be from"),
        ("raid --adaptations 1", "adaptations must be"),
        ("raid --seed -1", "a seed must be"),
        ("raid --out taken", "cannot write into taken: it is a file"),
    ],
)
def test_a_mistake_is_found_before_any_work(skyenv, measured, line, words):
    Path("taken").touch()
    assert words in skyenv(f"tactics {line}")[0] and not measured
