"""Readers of map files. They give plain arrays, and know nothing of what is built from them."""
