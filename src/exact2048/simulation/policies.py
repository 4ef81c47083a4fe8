"""What a `policy` argument can be: a built-in name, a function, or FILE.py:NAME."""

import inspect
import secrets
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from exact2048.errors import InputError
from exact2048.rules import Board, Direction
from exact2048.rules.policies import POLICIES
from exact2048.simulation.arrays import DIRECTIONS, Boards, direction_numbers
from exact2048.text import printable, quoted

EXPECTIMAX = "expectimax"
Legal = NDArray[np.bool_]
Ids = NDArray[np.int64]

_FORMS = "Write it as f(board) for one Board, or as f(boards, legal) for arrays"
_ID_NAMES = "ids", "id", "game_ids", "game_id"
_POSITIONAL = inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD


class FunctionPolicy:
    """A user's function, called in the way that its parameters ask for."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function, self.name = function, getattr(function, "__name__", "function")
        try:
            parameters = dict(inspect.signature(function).parameters)
        except (TypeError, ValueError):  # some compiled functions do not say
            parameters = {}
        self._id_keyword = next((name for name in _ID_NAMES if name in parameters), None)
        others = [one for one in parameters.values() if one.kind in _POSITIONAL and one.name != self._id_keyword]
        required = [one.name for one in others if one.default is one.empty]
        takes_any = any(one.kind is one.VAR_POSITIONAL for one in parameters.values())
        has_own_options = required == ["board"] and "legal" not in parameters
        self.takes_one_board = has_own_options or (len(others) == 1 and not takes_any)
        self.wants_ids = self._id_keyword is not None
        if len(required) > 2:
            cause = f"{self.name} needs an argument named {quoted(required[2])}"
            raise InputError("policy", cause, f"{_FORMS}. For the games' ids, add a parameter named id or ids")

    def answer(self, boards: Boards, legal: Legal, ids: Ids) -> Any:
        """What the function says, unchecked."""
        if not self.takes_one_board:
            return self._call(ids, boards, legal)
        compiled = hasattr(self.function, "py_func")  # Numba's functions cannot take a Board
        given = boards if compiled else map(Board.from_exponents, boards.tolist())
        return [self._call(game, board) for game, board in zip(ids.tolist(), given, strict=True)]

    def _call(self, ids: Any, *arguments: Any) -> Any:
        return self.function(*arguments, **{self._id_keyword: ids} if self._id_keyword else {})


@dataclass(frozen=True)
class FilePolicy:
    """A function in a user's file. It carries the file's text, so that a worker on another machine can run it too."""

    name: str
    path: Path
    function_name: str
    source: bytes = field(repr=False)
    token: str = field(default_factory=secrets.token_hex)
    """The file is run once for each token, so two policies from one file share no state."""

    @property
    def wants_ids(self) -> bool:
        return _loaded(self).wants_ids

    def answer(self, boards: Boards, legal: Legal, ids: Ids) -> Any:
        policy = _loaded(self)
        with _errors_in(self.path, "Mend the function" + (", which is given one Board" * policy.takes_one_board)):
            return policy.answer(boards, legal, ids)


UserPolicy = FunctionPolicy | FilePolicy
Policy = str | UserPolicy


def checked_policy(given: Any, place: str = "policy") -> Policy:
    if isinstance(given, UserPolicy) or (isinstance(given, str) and given in (*POLICIES, EXPECTIMAX)):
        return given
    if callable(given):
        return FunctionPolicy(given)
    file, _, function_name = str(given).rpartition(":")
    if not file.lower().endswith(".py"):
        remedy = f"Use {', '.join(POLICIES)} or {EXPECTIMAX}, or name a function of your own as FILE.py:NAME"
        raise InputError(place, f"{quoted(str(given))} is not one", remedy)
    path = Path(file).expanduser()
    try:
        policy = FilePolicy(str(given), path.resolve(), function_name, path.read_bytes())
    except OSError as error:
        raise InputError(printable(file), f"it cannot be read ({error.strerror})", "Check the file's name") from None
    _loaded(policy)
    return policy


def name_of(policy: Policy) -> str:
    return policy if isinstance(policy, str) else policy.name


def legal_choices(policy: UserPolicy, boards: Boards, legal: Legal, ids: Ids, moves: int | None = None) -> Any:
    """The policy's direction for each board. It gets copies, which it may change. `moves` is for the message."""
    answer = policy.answer(boards.copy(), legal.copy(), ids.copy())
    try:
        directions = direction_numbers(answer, len(boards), "directions")
    except InputError as error:
        if not isinstance(answer, list) or len(answer) != len(boards):
            raise InputError(f"the policy's {error.place}", error.cause, error.remedy) from None
        directions = np.array([_number_of(one) for one in answer])
    allowed = (directions >= 0) & (directions < len(Direction))
    if allowed.all() and (allowed := legal[np.arange(len(legal)), directions.astype(np.intp)]).all():
        return directions
    wrong = int(allowed.argmin())
    board, number = Board.from_exponents(boards[wrong]), int(directions[wrong])
    place = f"policy {policy.name}" + ("" if moves is None else f", game {ids[wrong]}, move {moves + 1:,}")
    if number not in list(Direction):
        said = answer[wrong] if isinstance(answer, list) else number
        raise InputError(place, f"it gave {quoted(str(said))} on {board}, which is not a direction", DIRECTIONS)
    remedy = f"Choose a legal move: here, {' or '.join(direction.word for direction in board.legal_moves())}"
    raise InputError(place, f"it chose {Direction(number).word} on {board}, which moves nothing", remedy)


def _number_of(answer: Any) -> int:
    """One answer as a direction's number, or -1."""
    try:
        return Direction(answer) if isinstance(answer, str | int | np.integer) else -1  # type: ignore[arg-type]
    except InputError:
        return -1


@lru_cache(maxsize=8)
def _loaded(policy: FilePolicy) -> FunctionPolicy:
    """Run the file as Python imports a module, with its folder on the path so that it finds its neighbours."""
    name = f"exact2048_policy_{policy.path.stem.replace('.', '_')}"
    spec = spec_from_file_location(name, policy.path.with_suffix(".py"))
    assert spec is not None
    module = sys.modules[name] = module_from_spec(spec)
    if str(policy.path.parent) not in sys.path:
        sys.path.append(str(policy.path.parent))
    with _errors_in(
        policy.path, 'Mend the file. Code that should not run on import goes under `if __name__ == "__main__":`'
    ):
        exec(compile(policy.source, str(policy.path), "exec"), vars(module))
    function = getattr(module, policy.function_name, None)
    if inspect.isclass(function):
        remedy = f"Make one in the file, as in `agent = {policy.function_name}()`, and name that"
        raise InputError(printable(policy.name), "it is a class", remedy)
    if not callable(function):
        own = [key for key, value in vars(module).items() if getattr(value, "__module__", None) == name]
        remedy = f"It defines {', '.join(own[:12])}" if own else _FORMS
        raise InputError(printable(str(policy.path)), f"it has no function {quoted(policy.function_name)}", remedy)
    return FunctionPolicy(function)


@contextmanager
def _errors_in(path: Path, remedy: str) -> Iterator[None]:
    """Report a failure of the user's code at the last line of their file that ran."""
    try:
        yield
    except (Exception, SystemExit) as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
        line = lines[-1] if lines else getattr(error, "lineno", None)
        said = printable(" ".join(str(error).split())[:300]).rstrip(".")
        place = printable(str(path)) + (f", line {line}" if line else "")
        raise InputError(place, f"it raised {type(error).__name__}" + (f": {said}" if said else ""), remedy) from error
