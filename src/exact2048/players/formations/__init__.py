"""Moved to `tables.formations`."""
