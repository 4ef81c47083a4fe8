"""Forks of the original's JavaScript: running one, and finding where it decides each rule."""
