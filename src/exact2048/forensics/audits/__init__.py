"""Verdicts on files: replays, saves, screenshots and tables of claims, one by one and together."""
