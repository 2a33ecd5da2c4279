"""fracas inside a game's own pygame loop. Arrows move the hero, and Space knocks enemies back."""

import numpy as np
import pygame

import fracas

TILE = 24  # Pixels.
SOLDIER = fracas.UnitType("soldier", hp=60)
HERO = fracas.UnitType("hero", hp=900, damage=30, cooldown=0.5, speed=5, radius=0.6, mass=5)
# For each animation, frame by frame: how far one foot is ahead, and how far out the sword is.
POSES = {
    "stand": [(0, 0)],
    "walk": [(-4, 0), (0, 0), (4, 0), (0, 0)],
    "strike": [(0, 9), (0, 6), (0, 3), (0, 0), (0, 0), (0, 0), (0, -2), (0, -4)],
}


def paint(colour, stride, thrust):
    """A frame that faces right. A real game would load its own."""
    image = pygame.Surface((48, 48), pygame.SRCALPHA)
    for side in (-1, 1):
        pygame.draw.ellipse(image, "tan", (17 + side * stride, 21 + side * 5, 14, 6))
    pygame.draw.line(image, "white", (24, 31), (38 + thrust, 28), 2)
    pygame.draw.ellipse(image, colour, (18, 14, 12, 20))
    pygame.draw.circle(image, "wheat", (25, 24), 4)
    return image


def animation(battle, row):
    """The name of a unit's animation, and how far through it he is."""
    units = battle.units
    if units.state[row] == fracas.State.FIGHTING:
        return "strike", 1 - units.next_blow[row] / units.cooldown[row]
    if units.state[row] == fracas.State.IDLE:
        return "stand", 0
    return "walk", 2 * battle.tick / battle.tick_rate + units.id[row] / 7


def main():
    screen, clock = pygame.display.set_mode((40 * TILE, 25 * TILE)), pygame.time.Clock()
    pygame.display.set_caption("Arrows move the hero, and Space knocks enemies back")
    ground = pygame.Surface(screen.get_size())
    ground.fill("darkslategray")
    sheets = {
        colour: {name: [paint(colour, *pose) for pose in poses] for name, poses in POSES.items()}
        for colour in ("skyblue", "tomato", "gold")
    }
    fracas.warm_up()
    battle = fracas.Battle(fracas.Terrain.open(40, 25))
    battle.spawn(SOLDIER, "skyblue", fracas.formation("line", 30, (12, 12.5)))
    battle.spawn(SOLDIER, "tomato", fracas.formation("wedge", 45, (28, 12.5), "west"))
    [hero] = battle.spawn(HERO, "skyblue", (8, 12.5))

    while True:
        units = battle.units
        for event in pygame.event.get():
            if event.type == pygame.QUIT:
                return battle
            if event.type == pygame.KEYDOWN and event.key == pygame.K_SPACE:
                for centre in units.position[units.id == hero]:
                    near = battle.within(centre, 3, enemies_of="skyblue")
                    battle.push(near, units.position[units.rows(near)] - centre)
                    battle.damage(near, 15, by=hero)
        keys = pygame.key.get_pressed()
        way = keys[pygame.K_RIGHT] - keys[pygame.K_LEFT], keys[pygame.K_DOWN] - keys[pygame.K_UP]
        battle.steer(hero, np.multiply(way, HERO.speed))

        events = battle.update(clock.tick(60) / 1000)

        for death in events.deaths:
            pygame.draw.circle(ground, "gray15", (death["x"] * TILE, death["y"] * TILE), 7)
        screen.blit(ground, (0, 0))
        for row, position in enumerate(units.draw_position * TILE):
            name, phase = animation(battle, row)
            colour = "gold" if units.id[row] == hero else battle.teams[units.team[row]]
            frames = sheets[colour][name]
            frame = frames[int(phase * len(frames)) % len(frames)]
            degrees = pygame.Vector2(*units.facing[row]).angle_to((1, 0))
            image = pygame.transform.rotate(frame, degrees)
            screen.blit(image, image.get_rect(center=position.tolist()))
        for hit in events.hits:
            pygame.draw.circle(screen, "white", (hit["x"] * TILE, hit["y"] * TILE), 6)
        pygame.display.flip()


if __name__ == "__main__":
    main()
