"""Lets a Python object answer requests, in whichever of the supported shapes it comes."""

import inspect
import random
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import Any

import numpy as np

from exact2048.conformance.protocol import MEND, UNSUPPORTED, Answer, Misbehaviour, Request
from exact2048.rules import Board

_SHAPES = "Give a class with reset() and move(direction), or a function from a request to a reply"
_FIELDS = ("board", "score", "over", "won", "legal")
_SCALARS, _COLLECTIONS = frozenset({int, bool, str, float, type(None)}), (list, tuple, set, frozenset)


def answerer(find: Callable[[], Any], seed: int) -> Answer:
    """At the first request, `find` gives a game, something that makes one, or a function that takes a request."""

    @cache
    def start() -> Answer:
        target = find()
        if inspect.isclass(target) or _is_game(target) or not _needs_arguments(target):
            return _Game(target, seed)
        return lambda request: plain(target(request))

    def answer(request: Request) -> Any:
        try:
            return start()(request)
        except Misbehaviour:
            raise
        except Exception as error:
            remedy = "Install what it needs beside exact2048" if isinstance(error, ModuleNotFoundError) else MEND
            raise Misbehaviour(f"it raised {error!r}", remedy, crashed=True) from error

    return answer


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


class _Game:
    """A game, or a class or function that makes one. Without a reset, each game is a new object, as with our own."""

    def __init__(self, target: Any, seed: int) -> None:
        self._target, self._game, self._takes = target, target, _parameters(target)
        self._seeds = random.Random(f"games {seed}")
        is_maker = inspect.isclass(target) or (callable(target) and not _is_game(target))
        if is_maker and (needed := _needs_arguments(target)):
            remedy = "Give a function that makes a game with no arguments"
            raise Misbehaviour(f"it needs the argument {needed[0]}", remedy)
        if is_maker:
            self._make()
        if _is_environment(self._game):
            from exact2048.conformance.subjects.environment import Environment

            self._game = Environment(self._game, seed=seed)
        if not _is_game(self._game):
            found = f"{'gives' if is_maker else 'is'} an object of type {type(self._game).__name__}"
            raise Misbehaviour(f"it {found}, with no move method", _SHAPES)
        self._is_remade = not hasattr(self._game, "reset")
        if self._is_remade and not is_maker:
            remedy = "Add one, or give the class, so that each game can be a new object"
            raise Misbehaviour("it has no reset method", remedy)

    def __call__(self, request: Request) -> Any:
        game, result = self._game, None
        match request["op"]:
            case "reset" if self._is_remade:
                self._make()
            case "reset":
                result = game.reset()
            case "move":
                result = game.move(request["direction"])
            case "load" if hasattr(game, "load"):
                try:
                    result = game.load(request["board"])
                except NotImplementedError:
                    return UNSUPPORTED
            case "load" if self._is_remade and "board" in self._takes:
                self._make(board=Board(request["board"]) if isinstance(game.board, Board) else request["board"])
            case "keep_playing":
                result = game.keep_playing()
            case _:
                return UNSUPPORTED
        is_reply = isinstance(result, Mapping) and ("board" in result or "unsupported" in result)
        reply = plain(result if is_reply else _attributes(self._game))
        if request["op"] == "reset" and callable(getattr(game, "keep_playing", None)):
            reply["can_keep_playing"] = True
        return reply

    def _make(self, **options: Any) -> None:
        if "seed" in self._takes:
            options["seed"] = self._seeds.getrandbits(31)
        self._game = self._target(**options)


def _attributes(game: Any) -> dict[str, Any]:
    found = {key: getattr(game, key, None) for key in _FIELDS}
    return {key: value() if callable(value) else value for key, value in found.items() if value is not None}


def _is_environment(thing: Any) -> bool:
    return "gymnasium" in sys.modules and isinstance(thing, sys.modules["gymnasium"].Env)


def _is_game(thing: Any) -> bool:
    return callable(getattr(thing, "move", None)) or _is_environment(thing)


def _parameters(function: Callable[..., Any]) -> Mapping[str, inspect.Parameter]:
    try:
        return inspect.signature(function).parameters
    except (TypeError, ValueError):  # it is no function, or compiled code with no signature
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
