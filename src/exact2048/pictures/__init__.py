"""Reading a board and a score from the pixels of a screenshot."""
