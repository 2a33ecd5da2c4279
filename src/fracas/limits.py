"""The largest inputs that fracas accepts. docs/limits.md lists them for users."""

MAP_SIDE = 4096
UNITS = 2_000_000  # Alive at once.
UNIT_IDS = 2**31 - 1  # Ever spawned in one battle.
TEAMS = 30_000
KINDS = 30_000
ITEMS = 30_000
TAGS = 64  # One bit each.
RADIUS = 32.0
DISTANCE = 10_000.0  # Sight, reach and speed: more than any map's diagonal.
AMOUNT = 1e30  # Health, damage and the like.
COOLDOWN = 100_000.0
SLOWEST_SHOT = 0.01
NAME = 200  # Characters.
TICKS = 1_000_000_000  # Units keep ticks in 32 bits, and add a cooldown to them.
ITEMS_PER_DEATH = 10_000
LOOT_ROWS = 50_000  # Items of one death, plus the entries of its tables.
SAVE_BYTES = 2**31  # Unpacked.
SCENARIO_BYTES = 2**20
KEY_PARTS = 32  # In a scenario's dotted key.
LOOT_RADIUS = 64
TICK_RATE = 1000
THREADS = 64
POINTS = 50_000_000  # Given to one call, or returned by one.
FILM_FPS = 60
PICTURE_SIDE = 8192  # Pixels.

# Sweeps.
SWEEP_POINTS = 10_000
SWEEP_RUNS = 1_000_000_000  # At each point.
SWEEP_WORKERS = 4096

# The learning environment.
OBSERVED_UNITS = 1000  # Allies in one observation, and as many enemies.
OBSERVED_RADIUS = 32  # Tiles.
OBSERVED_NUMBERS = 2**28  # In the observations of one step: 1 GiB.

# Map files. Each limit covers a map together with its tilesets and templates.
MAP_FILE_BYTES = 64 * 2**20
MAP_UNPACKED_BYTES = 512 * 2**20  # Four for each tile of each layer that has to be read.
MAP_NODES = 1_000_000  # Tags in XML; objects and lists in JSON.
MAP_NESTING = 32  # Group layers within group layers.
MAP_OBJECTS = 50_000  # Layers and tilesets count too.
MAP_OUTLINE_WORK = 200_000_000  # Tiles in the boxes round wall and water objects, and their edges.
