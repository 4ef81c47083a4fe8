"""Does another 2048 follow the original's rule? Checking it runs its code."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
