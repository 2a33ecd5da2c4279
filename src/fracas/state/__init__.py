"""All that a battle remembers. `records` declares the fields, and `world` the tables of them."""
