"""Random calls on random maps, with every mechanic on. FRACAS_EFFORT multiplies the examples."""

import os
import pickle
from collections import Counter

import numpy as np
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule
from mechanics import BESTIARY, RUNNER, tiles_under

from fracas import Battle, Replay, Terrain

WIDTH, HEIGHT = 22, 15
TEAMS = ("red", "green", "blue", "grey")

seeds = st.integers(0, 2**32)
teams = st.sampled_from(TEAMS)
points = st.tuples(st.floats(0, WIDTH, exclude_max=True), st.floats(0, HEIGHT, exclude_max=True))
vectors = st.tuples(st.floats(-40, 40), st.floats(-40, 40))
picks = st.lists(st.integers(0, 999), max_size=12)
caps = st.sampled_from([1, 2, 3, None])
stats = st.fixed_dictionaries(
    {},
    optional={
        name: st.sampled_from(values)
        for name, values in {
            "hp": [1e-3, 500],
            "damage": [0, 40],
            "cooldown": [0, 5],
            "speed": [0, 1e-3, 300],
            "reach": [0, 30],
            "radius": [1e-3, 3],
            "sight": [0, 10_000],
            "accuracy": [0, 0.5],
            "solid": [False, True],
            "projectile_speed": [None, 0.5, 1000],
            "splash": [0, 8],
            "armor": [0, 100],
            "morale": [None, 0.1],
            "mass": [1e-6, 1e9],
        }.items()
    },
)


def passes_a_wall(transparent, start, end):
    """Whether the line goes through the inside of a tile that sight does not cross."""
    line = np.linspace(start, end, 200)
    inside = (np.abs(line - np.round(line)) > 1e-6).all(axis=1)
    return not tiles_under(transparent, line[inside]).all()


class RandomCalls(RuleBasedStateMachine):
    replay = None

    @initialize(
        seed=seeds, walls=st.sampled_from([0, 0.1, 0.35]), cap=caps, rate=st.sampled_from([30, 4])
    )
    def begin(self, seed, walls, cap, rate):
        random = np.random.default_rng(seed)
        tiles = random.choice(3, (HEIGHT, WIDTH), p=(0.95 - walls, walls, 0.05))
        tiles[0, 0] = 0  # Never shut, so that there is always somewhere to stand.
        terrain = Terrain(tiles == 0, tiles != 1)
        self.battle = Battle(terrain, seed, cap, tick_rate=rate, loot_radius=seed % 4)
        self.replay = Replay(self.battle, every=5)
        self.spawned, self.gone, self.dropped, self.taken = 0, set(), Counter(), Counter()
        self.spells, self.splashers = 0, set()
        for team in TEAMS:
            for kind in random.choice(BESTIARY, 3):
                self.spawn(kind, team, random.uniform(0, (WIDTH, HEIGHT), (3, 2)))

    def ids(self, picks):
        """Some ids, of the dead too."""
        return [pick % self.spawned for pick in picks]

    @rule(kind=st.sampled_from([*BESTIARY, RUNNER]), team=teams, at=st.lists(points, max_size=8))
    def spawn(self, kind, team, at):
        ids = self.battle.spawn(kind, team, at).tolist()
        assert ids == list(range(self.spawned, self.spawned + len(at)))
        self.spawned += len(at)
        self.splashers.update(ids if kind.splash else ())

    @rule(
        order=st.sampled_from(["move", "advance"]),
        picks=picks,
        to=points | vectors,
        formation=st.sampled_from([None, "line", "wedge"]),
    )
    def send(self, order, picks, to, formation):
        getattr(self.battle, order)(self.ids(picks), to, formation)

    @rule(call=st.sampled_from(["advance", "hold"]), picks=picks)
    def order(self, call, picks):
        getattr(self.battle, call)(self.ids(picks))

    @rule(call=st.sampled_from(["guard", "heal"]), picks=picks, size=st.floats(0, 20))
    def guard_or_heal(self, call, picks, size):
        getattr(self.battle, call)(self.ids(picks), size)

    @rule(call=st.sampled_from(["steer", "push"]), picks=picks, vector=vectors)
    def steer_or_push(self, call, picks, vector):
        getattr(self.battle, call)(self.ids(picks), vector)

    @rule(picks=picks)
    def attack(self, picks):
        ids = np.array(self.ids(picks), int)
        targets = self.battle.nearest(ids, 4)[:, -1]
        self.battle.attack(ids[targets >= 0], targets[targets >= 0])

    @rule(picks=picks, amount=st.floats(0, 60), by=st.integers(0, 999))
    def damage(self, picks, amount, by):
        self.spells += len(set(self.ids(picks)) & set(self.battle.units.id))
        self.battle.damage(self.ids(picks), amount, by % self.spawned)
        self.step(1)

    @rule(picks=picks, stats=stats)
    def modify(self, picks, stats):
        self.battle.modify(self.ids(picks), **stats)
        self.splashers.update(self.ids(picks) if stats.get("splash") else ())

    @rule(picks=picks, at=points)
    def place(self, picks, at):
        self.battle.place(self.ids(picks), at)

    @rule(picks=picks)
    def remove(self, picks):
        self.battle.remove(self.ids(picks[:2]))
        self.gone.update(self.ids(picks[:2]))

    @rule(
        tiles=st.lists(points.filter(lambda tile: max(tile) >= 1)),
        value=st.booleans(),
        water=st.booleans(),
    )
    def set_walkable(self, tiles, value, water):
        self.battle.set_walkable(tiles, value, value or water)

    @rule(cap=caps, retaliate=st.booleans(), displace=st.booleans())
    def set_rules(self, **rules):
        self.battle.set_rules(**rules)

    @rule(one=teams, other=st.sampled_from(TEAMS[:2]))
    def ally(self, one, other):
        self.battle.ally(one, other)

    @rule(at=points, radius=st.floats(0, 6))
    def pick_up(self, at, radius):
        self.taken.update(self.battle.pick_up(at, radius))

    @rule(ticks=st.integers(1, 25))
    def step(self, ticks):
        twin = pickle.loads(pickle.dumps(self.battle))
        twin.step(ticks)
        for _ in range(ticks):
            self.tick()
        assert twin.checksum() == self.battle.checksum()

    @invariant()
    def time_passes(self):
        self.all_are_accounted_for()
        self.step(2)

    def tick(self):
        battle, units = self.battle, self.battle.units
        places = dict(zip(units.id, units.position, strict=True))
        sides = dict(zip(units.id, units.side, strict=True))
        # No column tells who shoots now, or which arrows left before he was modified.
        rows = battle._world.table("units")
        shooters = {*rows["id"][rows["projectile_speed"] > 0], *battle.projectiles.attacker}
        events = battle.step()
        blows, self.spells = events.hits[self.spells :], 0
        for attacker, target in blows[["attacker", "target"]].tolist():
            assert sides.get(attacker) != sides[target]
        direct = [blow for blow in blows if blow["attacker"] not in shooters | self.splashers]
        for event in [*direct, *events.shots]:
            start, end = places[event["attacker"]], places[event["target"]]
            assert not passes_a_wall(battle.terrain.transparent, start, end)
        assert self.gone.isdisjoint(events.deaths["unit"].tolist())
        self.gone.update(events.deaths["unit"].tolist())
        self.dropped.update(battle.items[item] for item in events.drops["item"])
        self.all_are_accounted_for()
        self.the_cap_holds(shooters)

    def all_are_accounted_for(self):
        battle, units, loot = self.battle, self.battle.units, self.battle.loot
        assert sorted([*units.id, *self.gone]) == list(range(self.spawned))
        assert ((units.hp > 0) & (units.hp <= units.max_hp)).all()
        assert ((units.position >= 0) & (units.position < (WIDTH, HEIGHT))).all()
        assert tiles_under(battle.terrain.walkable, units.position).all()
        assert tiles_under(battle.terrain.walkable, loot.position).all()
        hunters = units.target >= 0
        assert (units.side[hunters] != units.side[units.rows(units.target[hunters])]).all()
        lying = Counter(np.array(battle.items)[loot.item].repeat(loot.count))
        assert lying + self.taken == self.dropped

    def the_cap_holds(self, shooters):
        battle, units = self.battle, self.battle.units
        claims = Counter(
            (team, target)
            for unit, team, target in zip(units.id, units.team, units.target, strict=True)
            if target >= 0 and unit not in shooters and battle.explain(unit)["why"] == "chosen"
        )
        kinds, usual = battle.kinds, battle.rules.cap or np.inf
        for (_, target), count in claims.items():
            assert count <= (kinds[units.kind[units.rows(target)]].cap or usual)

    def teardown(self):
        assert self.replay is None or self.replay.verify() is None


TestRandomCalls = RandomCalls.TestCase
TestRandomCalls.settings = settings(
    max_examples=25 * int(os.environ.get("FRACAS_EFFORT", "1")),
    stateful_step_count=30,
    derandomize=True,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
