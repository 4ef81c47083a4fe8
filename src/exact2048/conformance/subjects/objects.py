"""Lets a Python object answer requests, in whichever of the supported shapes it comes."""

import inspect
import random
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np

from exact2048.conformance.protocol import UNSUPPORTED, BadReply, Request
from exact2048.rules import Board

Answer = Callable[[Request], Any]

_SHAPES = "Give a class with reset() and move(direction), or a function from a request to a reply"
_FIELDS = ("board", "score", "over", "won", "legal")
_SCALARS, _COLLECTIONS = frozenset({int, bool, str, float, type(None)}), (list, tuple, set, frozenset)


def answerer(target: Any, seed: int) -> Answer:
    """`target` is a game, something that makes one, or a function that takes a request."""
    seeds = random.Random(f"games {seed}")
    if not inspect.isclass(target) and _is_game(target):
        game, make = target, None
    elif not callable(target):
        raise BadReply(f"it is {_a(target)}, with no move method", _SHAPES)
    elif inspect.isclass(target) or not _needs_arguments(target):
        make = _Maker(target, seeds)
        game = make()
    else:
        return lambda request: plain(target(request))
    if _is_environment(game):
        from exact2048.conformance.subjects.environment import Environment

        game = Environment(game, seed=seed)
    if not _is_game(game):
        raise BadReply(f"it gives {_a(game)}, with no move method", _SHAPES)
    if not hasattr(game, "reset") and make is None:
        raise BadReply("it has no reset method", "Add one, or give the class, so that each game can be a new object")
    return _Game(game, None if hasattr(game, "reset") else make)


@contextmanager
def seeded_globally(seed: int) -> Iterator[None]:
    """Makes a game that draws from `random` or `numpy.random` repeatable, and then puts both back as they were."""
    python_state, numpy_state = random.getstate(), np.random.get_state()
    random.seed(seed)
    np.random.seed(seed % 2**32)
    try:
        yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)


def plain(value: Any) -> Any:
    """The same value in the types of JSON, as far as it has them: arrays and Boards become lists."""
    if type(value) in _SCALARS:
        return value
    if isinstance(value, _COLLECTIONS):
        return list(value if _SCALARS.issuperset(map(type, value)) else map(plain, value))
    if isinstance(value, Board):
        return value.rows
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    return value.tolist() if hasattr(value, "tolist") else value


class _Maker:
    """Calls a class or factory, with a `seed` if it takes one."""

    def __init__(self, factory: Callable[..., Any], seeds: random.Random) -> None:
        self._factory, self._seeds = factory, seeds
        self.takes = set(_parameters(factory))
        if needed := _needs_arguments(factory):
            raise BadReply(f"it needs the argument {needed[0]}", "Give a function that makes a game with no arguments")

    def __call__(self, **options: Any) -> Any:
        if "seed" in self.takes:
            options["seed"] = self._seeds.getrandbits(31)
        return self._factory(**options)


class _Game:
    """With `make`, the game has no reset: each one is a new object, as with `exact2048.Game`."""

    def __init__(self, game: Any, make: _Maker | None) -> None:
        self._game, self._make = game, make

    def __call__(self, request: Request) -> Any:
        game, result = self._game, None
        match request["op"]:
            case "reset" if self._make:
                game = self._game = self._make()
            case "reset":
                result = game.reset()
            case "move":
                result = game.move(request["direction"])
            case "load" if hasattr(game, "load"):
                try:
                    result = game.load(request["board"])
                except NotImplementedError:
                    return UNSUPPORTED
            case "load" if self._make and "board" in self._make.takes:
                board = Board(request["board"]) if isinstance(game.board, Board) else request["board"]
                game = self._game = self._make(board=board)
            case "keep_playing":
                result = game.keep_playing()
            case _:
                return UNSUPPORTED
        is_reply = isinstance(result, Mapping) and ("board" in result or "unsupported" in result)
        reply = plain(result) if is_reply else _attributes(game)
        if request["op"] == "reset" and callable(getattr(game, "keep_playing", None)):
            reply["can_keep_playing"] = True
        return reply


def _attributes(game: Any) -> dict[str, Any]:
    return {
        key: plain(value() if callable(value) else value)
        for key in _FIELDS
        if (value := getattr(game, key, None)) is not None
    }


def _is_environment(thing: Any) -> bool:
    return "gymnasium" in sys.modules and isinstance(thing, sys.modules["gymnasium"].Env)


def _is_game(thing: Any) -> bool:
    return callable(getattr(thing, "move", None)) or _is_environment(thing)


def _parameters(function: Callable[..., Any]) -> Mapping[str, inspect.Parameter]:
    try:
        return inspect.signature(function).parameters
    except ValueError:  # compiled code may have no signature
        return {}


def _needs_arguments(function: Callable[..., Any]) -> list[str]:
    """Those that the checker cannot supply. It supplies a `seed`."""
    return [
        name
        for name, parameter in _parameters(function).items()
        if name != "seed"
        and parameter.default is parameter.empty
        and parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
    ]


def _a(thing: Any) -> str:
    return f"an object of type {type(thing).__name__}"
