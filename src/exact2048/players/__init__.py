"""Luck or skill: hints, reviews, a program that plays, and small boards and formations solved exactly."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
