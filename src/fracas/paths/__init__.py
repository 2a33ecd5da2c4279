"""The geometry of a map: straight lines, walls, rooms and shortest walks."""
