"""The tick. `tick.py` gives the order of the stages, and `common` what several of them use."""
