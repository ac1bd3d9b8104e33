"""Small tools for tests that write files as a designer would."""

import math
from pathlib import Path

import pytest

from skyenv import SheetError, load_scenario

ROOT = Path(__file__).parents[2]
SIDES = '[[sides]]\nship = "galley"\n[[sides]]\nship = "sloop"\n'


def write(text, name="my.toml"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(text.encode())
    return name


def load(text, name="my.toml"):
    return load_scenario(write(text, name))


def mistakes(text, loader=load_scenario):
    with pytest.raises(SheetError) as caught:
        loader(write(text))
    return str(caught.value).splitlines()


def near(chance, trials):
    """What a share of so many seeded trials must be, within four standard errors."""
    return pytest.approx(chance, abs=4 * math.sqrt(chance * (1 - chance) / trials) + 1e-9)
