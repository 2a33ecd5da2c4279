"""Opens the window and runs the game."""

import argparse
from pathlib import Path

import pygame

import fracas

from . import art
from .game import Game


def main() -> None:
    parser = argparse.ArgumentParser("conquest", description="Take every town.")
    parser.add_argument("save", nargs="?", type=Path, default="conquest.save", help="the save file")
    save = parser.parse_args().save

    pygame.font.init()
    pygame.display.set_caption("Conquest")
    screen = pygame.display.set_mode(art.SCREEN, pygame.SCALED | pygame.RESIZABLE)
    art.banner(screen, "Conquest", "Loading. The first start takes longest.")
    pygame.display.flip()
    fracas.warm_up()

    game, clock = Game(save), pygame.time.Clock()
    while not pygame.event.peek(pygame.QUIT):
        game.update(pygame.event.get(exclude=pygame.QUIT), clock.tick(60) / 1000)
        game.draw(screen)
        pygame.display.flip()


if __name__ == "__main__":
    main()
