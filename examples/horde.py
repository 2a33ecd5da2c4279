"""A hero flees an endless horde of 5,000. Arrows move him, his aura kills, and gems heal him."""

import numpy as np
import pygame

import fracas

TILE, SIDE, HORDE, AURA = 8, 240, 5000, 4
GHOUL = fracas.UnitType("ghoul", hp=10, damage=2, speed=2.5, loot={"gem": 0.3})
HERO = fracas.UnitType("hero", hp=500, damage=0, speed=7, radius=0.8, mass=20, cap="none")


def dot(colour, radius):
    image = pygame.Surface((2 * radius, 2 * radius))
    image.set_colorkey("black")
    pygame.draw.circle(image, colour, (radius, radius), radius)
    return image


def reinforce(battle, hero, centre, rng):
    """Replace the fallen, just out of sight."""
    count = HORDE + 1 - len(battle.units)
    if count:
        ring = rng.uniform(20, 60, count) + 55 * (battle.tick > 0)
        offsets = ring * np.exp(2j * np.pi * rng.random(count))
        places = (centre + np.column_stack((offsets.real, offsets.imag))) % SIDE
        battle.attack(battle.spawn(GHOUL, "horde", places.clip(0.5, SIDE - 0.5)), hero)


def main():
    screen, clock = pygame.display.set_mode((960, 640)), pygame.time.Clock()
    middle, rng, gems = np.array(screen.get_rect().center), np.random.default_rng(0), 0
    ghoul, gem = dot("olivedrab", 3), dot("cyan", 2)
    fracas.warm_up()
    battle = fracas.Battle(fracas.Terrain.open(SIDE, SIDE), loot_radius=2)
    [hero] = battle.spawn(HERO, "hero", (SIDE / 2, SIDE / 2))
    units = battle.units

    while units.rows(hero) >= 0 and not pygame.event.get(pygame.QUIT):
        pygame.event.clear(pump=False)
        centre, keys = units.position[units.rows(hero)], pygame.key.get_pressed()
        way = keys[pygame.K_RIGHT] - keys[pygame.K_LEFT], keys[pygame.K_DOWN] - keys[pygame.K_UP]
        reinforce(battle, hero, centre, rng)
        dt = min(clock.tick(60) / 1000, 0.1)
        battle.steer(hero, np.multiply(way, HERO.speed))
        battle.damage(battle.within(centre, AURA, enemies_of="hero"), 12 * dt, by=hero)
        found = battle.pick_up(centre, 2.5).get("gem", 0)
        battle.heal(hero, found)
        gems += found
        battle.update(dt)

        row = units.rows(hero)
        if row < 0:
            break
        corner = units.draw_position[row] * TILE - middle
        screen.fill("gray10")
        pygame.draw.rect(screen, "gray15", (*-corner, SIDE * TILE, SIDE * TILE))
        for image, places in ((gem, battle.loot.position), (ghoul, units.draw_position)):
            pixels = places * TILE - corner - image.get_width() / 2
            screen.blits([(image, pixel) for pixel in pixels.tolist()], False)
        pygame.draw.circle(screen, "gold", middle.tolist(), HERO.radius * TILE)
        pygame.draw.circle(screen, "gold", middle.tolist(), AURA * TILE, 1)
        pygame.display.set_caption(f"health {units.hp[row]:.0f}, gems {gems}")
        pygame.display.flip()
    print(f"{gems} gems in {battle.tick / battle.tick_rate:.0f} s")
    return battle, gems


if __name__ == "__main__":
    main()
