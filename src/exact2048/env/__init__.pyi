from .single import Exact2048Env
from .vector import Exact2048VectorEnv

__all__ = ["Exact2048Env", "Exact2048VectorEnv"]
