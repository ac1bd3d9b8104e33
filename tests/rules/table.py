"""A game played a round at a time on a tape of dice, so that a rule's test is a few lines.

Within a round, side 0's dice come before side 1's at each step. A hit takes the attack roll, the
location, any system and weapon rolls, the damage, and any ignition roll, in that order.
"""

from collections import deque

from skyenv import FEATURES, Action, Battle, Scenario, Stage

PASS, FAIL = 6, 16
"""Totals of 3d that pass any ordinary check and fail any check, with no critical effect."""

FIRST_WINS, SECOND_WINS, TIE = [6, 15], [15, 6], [10, 10]
"""The two rolls of a contest between equal captains."""

HULL, SAILS, WEAPON, RUDDERS = [1], [6, 1], [6, 5], [6, 6]
"""The location rolls of unaimed fire."""

_FIRST_ORDERS = {
    Action.HOLD: Stage.BOARDING,
    Action.HOLD_FIRE: Stage.TARGETS,
    Action.ACCELERATE: Stage.MANEUVERS,
    Action.RANGE_0: Stage.RANGE,
    Action.CLOSE: Stage.STANCE,
}


def ship(kind, **changes):
    return {"ship": kind, **changes}


def galley(**changes):
    """Size 4, ST 126, MA 4, AD 16, Handling 3; 12 sailors, 12 marines; two scorpions a side."""
    return ship("galley", **changes)


def sloop(**changes):
    """Size 2, ST 63, MA 3, AD 8, Handling 2; 4 sailors; a petard launcher in the bow."""
    return ship("sloop", **changes)


def armed(*weapons, **changes):
    """A galley with these weapons, each as `"port scorpion"` or `"bow catapult concealed"`."""
    mounts = [
        {"arc": arc, "kind": kind, "concealed": bool(concealed)}
        for arc, kind, *concealed in map(str.split, weapons)
    ]
    return galley(weapons=mounts, **changes)


def scenario(first=None, second=None, **settings):
    """Two hunters in galleys, unless told otherwise."""
    return Scenario.model_validate({"sides": [first or galley(), second or galley()], **settings})


def names(words):
    return set(words.split())


class Game:
    """A battle on a tape. It starts at range 1 unless told otherwise."""

    def __init__(self, first=None, second=None, *, battle=None, **settings):
        self.battle = battle or Battle(scenario(first, second, **{"range": 1} | settings), dice=[])
        self.record = self.battle.record
        self.first, self.second = self.record.ships

    def round(self, first="", second="", dice=(), *, spare_dice=False):
        """Play a round. Each side gives its orders in turn, and passive ones where it has none.

        Every order must be asked for, and every die must be rolled unless `spare_dice`.
        """
        battle, number = self.battle, self.battle.round
        assert not battle.over
        plans = [deque(Action[word.upper()] for word in each.split()) for each in (first, second)]
        self._questions = [], []
        self._earlier_events = len(battle.events())
        battle.add_dice(dice)
        while battle.round == number and not battle.over:
            side = battle.asked[0]
            stage, plan = battle.stage(side), plans[side]
            self._questions[side].append(
                (stage, {order.name.lower() for order in battle.legal_orders(side)})
            )
            planned = plan and _stage_of(plan[0]) is stage
            battle.order(side, plan.popleft() if planned else battle.passive_order(side))
        assert not any(plans), f"these orders were never asked for: {plans}"
        assert spare_dice or not battle.dice_left, (
            f"these dice were never rolled: {battle.dice_left}"
        )
        return self

    def harm(self, side, *, sails=None, rudders=None, **fields):
        """Write losses that would take many rounds of play. This round's stances stay open."""
        state = self.battle._battles[0].ships[side]
        for name, value in fields.items():
            state[name] = value
        if sails is not None:
            state.sails.left = sails
        if rudders is not None:
            state.rudders.left = rudders
        return self

    def dismast(self, *sides):
        """Take every sail, and let a quiet round pass."""
        for side in sides:
            self.harm(side, sails=0, speed=0)
        return self.round()

    # What happened in the round last played

    def offers(self, side, stage):
        """The legal orders of each question that a side was asked in a stage."""
        return [legal for asked, legal in self._questions[side] if asked is stage]

    def offered(self, side, stage):
        """The legal orders of the first such question; none if it was not asked."""
        return next(iter(self.offers(side, stage)), set())

    def loaded(self, side):
        """How many weapons a side was asked to aim."""
        return len(self.offers(side, Stage.TARGETS))

    def events(self, what):
        return [e for e in self.battle.events()[self._earlier_events :] if e.what is what]

    def checks(self, what):
        """Each check of a kind, as `"3/12"` for three dice at 12 or under."""
        return [f"{e.dice}/{e.skill + e.modifier}" for e in self.events(what)]

    def dice(self, what):
        """How many dice were thrown for each roll of a kind."""
        return [event.dice for event in self.events(what)]

    # How things stand

    def seen(self, side, feature):
        """The quantity behind one feature of a side's observation."""
        index = [each.name for each in FEATURES].index(feature)
        return self.battle.observe(side)[0][index] * FEATURES[index].scale

    def both(self, field):
        return self.first[field], self.second[field]

    @property
    def result(self):
        return self.battle.ending.name.lower(), self.battle.winner


def engaged(first=None, second=None, *, frontage=4, **settings):
    """A game whose first round has bound the ships with two lines for each point of `frontage`."""
    game = Game(first, second, range=0, **settings)
    throwers = min(3 * frontage, game.first.sailors + game.first.marines)
    throws = [PASS] * 2 * frontage + [FAIL] * (throwers - 2 * frontage)
    game.round("grapple", dice=[8, *throws])
    assert game.record.lines == 2 * frontage
    return game


def _stage_of(order):
    return next(stage for first, stage in _FIRST_ORDERS.items() if order >= first)
