"""A battle on a Tiled map in arcade, drawn with a SpriteList."""

from pathlib import Path

import arcade

import fracas

MAP = Path(__file__).with_name("ford.tmx")
SOLDIER = fracas.UnitType("soldier")
COLOURS = {"red": arcade.color.CORAL, "blue": arcade.color.SKY_BLUE}


class Game(arcade.Window):
    def __init__(self):
        terrain = fracas.Terrain.load(MAP, wall_layers="walls", water_layers="river")
        width, height = terrain.to_pixels((terrain.width, terrain.height))
        super().__init__(int(width), int(height), "The ford")
        self.scenery = arcade.Scene.from_tilemap(arcade.load_tilemap(MAP))
        self.battle, self.soldiers, self.by_id = fracas.Battle(terrain), arcade.SpriteList(), {}
        for team, colour in COLOURS.items():
            camp = terrain.places[f"{team} camp"]
            places = fracas.formation("block", 36, camp)
            for unit in self.battle.spawn(SOLDIER, team, places, reachable_from=camp):
                self.by_id[unit] = arcade.SpriteCircle(12, colour)
                self.soldiers.append(self.by_id[unit])

    def on_update(self, delta_time):
        for unit in self.battle.update(delta_time).deaths["unit"]:
            self.by_id.pop(unit).remove_from_sprite_lists()
        units = self.battle.units
        pixels = self.battle.terrain.to_pixels(units.draw_position)
        for unit, (x, y) in zip(units.id, pixels.tolist(), strict=True):
            self.by_id[unit].position = x, self.height - y  # arcade's y runs up.

    def on_draw(self):
        self.clear(arcade.color.DARK_OLIVE_GREEN)
        self.scenery.draw()
        self.soldiers.draw()


if __name__ == "__main__":
    fracas.warm_up()
    Game().run()
