"""The exact rule of 2048, what a score proves, and a fast simulator."""

import lazy_loader

from exact2048.registration import register_environment

# `__init__.pyi` lists the names, and each is imported at its first use.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

register_environment()
