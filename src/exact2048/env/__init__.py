"""The Gymnasium environment `exact2048:Exact2048-v0`, single and vectorised."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
