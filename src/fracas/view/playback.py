"""A battle or a replay, run a tick at a time on a copy of its own."""

from fracas import Battle, Events, Replay

Source = Battle | Replay


class Playback:
    def __init__(self, source: Source) -> None:
        if not isinstance(source, Source):
            raise ValueError(f"source must be a Battle or a Replay, not a {type(source).__name__}")
        self.is_replay = isinstance(source, Replay)
        if isinstance(source, Replay):
            self._ticks, self._last_tick = source.play(), source.ticks.stop - 1
            self.battle, _ = next(self._ticks)
        else:
            self.battle = source.copy()

    @property
    def over(self) -> bool:
        if self.is_replay:
            return self.battle.tick >= self._last_tick
        return self.battle.result is not None

    def step(self) -> Events:
        """A battle goes on after its result. A replay stands still at its end."""
        if self.is_replay:
            return next(self._ticks, (self.battle, Events.none()))[1]
        return self.battle.step()
