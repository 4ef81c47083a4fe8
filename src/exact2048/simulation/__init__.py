"""Many games at once: whole games under a policy, batches that the caller steps, and look-ahead over arrays."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
