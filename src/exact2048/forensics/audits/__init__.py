"""Auditing files: replays, positions and tables of claims, one by one and as a case."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
