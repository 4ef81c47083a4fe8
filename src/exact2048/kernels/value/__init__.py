"""The learned value of a 4x4 board, and the search that uses it."""
