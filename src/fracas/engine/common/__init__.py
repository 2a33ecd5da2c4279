"""What several stages need, since stages do not import each other."""
