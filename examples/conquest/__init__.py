"""A small game of conquest, built on fracas."""
