"""Captains with memories and with faults, to be named as module:factory."""

import numpy as np

import skyenv
from skyenv import Action

HOME = __name__


class Recurrent:
    """Its orders depend on its memory, which it keys by slot alone, as many agents would."""

    def __init__(self):
        self.turns, self.sides = {}, {}

    def decide(self, request):
        print("thinking")
        for slot, side, first in zip(request.slots, request.sides, request.first, strict=True):
            if first:
                self.turns[slot], self.sides[slot] = 0, side
            assert self.sides[slot] == side, "another captain shares this memory"
            self.turns[slot] += 1
        turns = np.array([self.turns[slot] for slot in request.slots])
        return skyenv.random_orders(request.masks, (request.luck + turns * 0.37) % 1)


def is_unlucky(request):
    return (request.luck < 0.004) & ~request.first


class Raises:
    def decide(self, request):
        if is_unlucky(request).any():
            raise RuntimeError("lost its bearings")
        return skyenv.random_orders(request.masks, request.luck)


class Disobeys:
    def decide(self, request):
        orders = skyenv.random_orders(request.masks, request.luck)
        return np.where(is_unlucky(request), Action.WAIT, orders)


class Quits:
    def decide(self, request):
        raise SystemExit(0)


class OneAtATime:
    def decide(self, request):
        return [request.masks.argmax(axis=1).item()]


class Tires(Recurrent):
    def decide(self, request):
        orders = super().decide(request)
        if any(self.turns[slot] == 9 and self.sides[slot] == 1 for slot in request.slots):
            raise MemoryError
        return orders


class Careless(skyenv.RandomCaptain):
    """Its orders are legal, but the odds that it gives ignore the mask."""

    def probabilities(self, observations, masks):
        return np.full(masks.shape, 1 / masks.shape[1], np.float32)
