"""The largest inputs that are accepted, each above what a Man O War needs.

The table of limits in docs/scenarios.md is made from these lines and their comments.
"""

FILE_BYTES = 1_000_000  # Bytes in a file
EXTENDS_DEPTH = 20  # Steps in a chain of `extends`
NESTING = 30  # Tables and lists inside one another
NAME_LENGTH = 60  # Characters in a name
DESIGNS = 100  # Entries in a `hulls` or `weapon_kinds` table
VARIANTS = 1024  # Options of a `one_of`, and variants kept of a file with choices
MISTAKES = 100  # Mistakes listed in one error

ROUNDS = 1000  # Rounds in a battle
SIZE = 50  # A hull's Size
SPEED = 12  # A hull's MA
HANDLING = 8  # Handling, with customizations
PRESSING = 4  # Slots attempted beyond Handling
WEAPONS = 16  # Weapons on a ship
HANDS = 1000  # Sailors, marines or passengers on a ship
ORNITHOPTERS = 20  # Ornithopters on a ship
ESCORTS = 20  # Escorts of a side
CUSTOMIZATIONS = 30  # Customizations on a ship
SKILL = 30  # A skill
STRENGTH = 10_000  # ST of a hull or a system
ARMOR = 1000  # AD of a hull or a system
BUILT_STRENGTH = 100_000  # ST or AD of a ship, with customizations
RATE = 30  # Rounds from one shot of a weapon to its next
DICE = 100  # Dice of a weapon, or for each point of a ram or a collision

LEGS = 100  # Legs of a voyage
DAYS = 1000  # Days on course in a leg
VOYAGES = 10_000_000  # Sailings of a voyage at once
