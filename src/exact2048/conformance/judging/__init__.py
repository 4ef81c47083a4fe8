"""Playing the game under test, comparing each reply with the rule, and naming what went wrong."""
