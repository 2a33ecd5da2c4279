"""`python -m fracas` is the `fracas` command."""

from fracas.cli import main

if __name__ == "__main__":
    main()
