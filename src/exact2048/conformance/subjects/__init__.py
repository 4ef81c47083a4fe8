"""Running the game under test: as a program in any language, a Python object or a Gymnasium environment."""
