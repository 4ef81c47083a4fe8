"""Formations on 4x4: the exact chance of making one more large tile while the others stand still."""
