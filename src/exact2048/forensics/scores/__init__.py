"""What a score proves without the moves: alone, with its top tile, or with its board."""
