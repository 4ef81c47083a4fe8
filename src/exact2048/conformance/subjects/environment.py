"""A Gymnasium environment as a game that can be checked. Its conventions are found by probing."""

import random
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import permutations
from typing import Any

import gymnasium
import numpy as np

from exact2048.conformance.protocol import UNSUPPORTED, Misbehaviour, differences
from exact2048.conformance.subjects.encodings import Array, board_array, find_decoder
from exact2048.errors import InputError
from exact2048.rules import Board, Direction

_PROBE_GAMES, _PROBE_STEPS = 40, 15


def make(gym: str, arguments: dict[str, Any], **options: Any) -> "Environment":
    try:
        env = gymnasium.make(gym, **{"disable_env_checker": True, **arguments})
    except (gymnasium.error.Error, ModuleNotFoundError) as error:
        remedy = "Install its package beside exact2048, and write the ID as MODULE:ID so that the module is imported"
        raise Misbehaviour(f"Gymnasium cannot make it ({str(error).rstrip('.')})", remedy) from None
    return Environment(env, **options)


class Environment:
    """The score is the sum of the rewards, and `terminated` is `over`."""

    def __init__(
        self,
        env: gymnasium.Env[Any, Any],
        *,
        seed: int,
        actions: Sequence[int] | None = None,
        encoding: str | None = None,
        board_attribute: str | None = None,
    ) -> None:
        space = env.action_space
        if not isinstance(space, gymnasium.spaces.Discrete) or space.n != len(Direction):
            raise Misbehaviour(f"its action space is {space}, not Discrete(4)", "Wrap it in a class for --python")
        self._env, self._first_action, self._attribute = env, int(space.start), board_attribute
        self._score = 0.0
        games, taken = self._probe(seed)
        self._decoder = find_decoder(games, encoding)
        self._order = list(map(Direction, actions)) if actions else self._find_order(games, taken)
        self._loads_by_option = board_attribute is None and self._takes_board_option()
        order = ", ".join(f"{number} {way.word}" for number, way in enumerate(self._order, self._first_action))
        self._notes = [
            f"Observations are {self._decoder.description} ({'as given' if encoding else 'found by probing'}).",
            f"Actions are {order} ({'as given' if actions else 'found by probing; --actions checks an order'}).",
        ]
        if not self._loads_by_option and board_attribute is None:
            for name in list(filter(self._holder, list(vars(env.unwrapped))))[:1]:
                self._notes.append(f"Its attribute {name} holds the board: try --board-attribute {name}.")

    def reset(self) -> dict[str, Any]:
        return self._begin() | {"notes": self._notes}

    def move(self, direction: str) -> dict[str, Any]:
        action = self._first_action + self._order.index(Direction(direction))  # type: ignore[arg-type]
        observation, reward, terminated, truncated, info = self._env.step(action)
        self._score += float(reward)
        return self._reply(observation, info) | {"over": bool(terminated), "truncated": bool(truncated)}

    def load(self, board: list[list[int]]) -> dict[str, Any]:
        if self._loads_by_option:
            return self._begin(options={"board": board})
        if self._attribute is None:
            return UNSUPPORTED
        convert = self._holder(self._attribute)
        if convert is None:
            cause = f"its attribute {self._attribute} does not hold the board as values or exponents"
            raise Misbehaviour(cause, "Give --board-attribute the name of one that does")
        setattr(self._env.unwrapped, self._attribute, convert(board))
        return {"board": board, "score": 0, "over": False}

    def _holder(self, attribute: str) -> Callable[[list[list[int]]], Any] | None:
        """Starts a game. If `attribute` then holds the board, returns what puts any board into its form."""
        shown = np.ravel(self._begin()["board"])
        value = getattr(self._env.unwrapped, attribute, None)
        try:
            held = np.asarray(value if isinstance(value, list | np.ndarray) else [])
        except ValueError:
            return None
        as_values = np.array_equal(held.ravel(), shown)
        if not as_values and not np.array_equal(held.ravel(), np.log2(np.maximum(shown, 1))):
            return None

        def convert(board: list[list[int]]) -> Any:
            array = np.array(board if as_values else Board(board).exponents, held.dtype).reshape(held.shape)
            return array.tolist() if isinstance(value, list) else array

        return convert

    def _begin(self, **options: Any) -> dict[str, Any]:
        self._score = 0.0
        return self._reply(*self._env.reset(**options)) | {"over": False}

    def _reply(self, observation: Any, info: dict[str, Any]) -> dict[str, Any]:
        board = self._decode(board_array(observation))
        reply = {"board": board, "score": self._score, "won": info.get("won")}
        mask = info.get("action_mask", observation.get("action_mask") if isinstance(observation, dict) else None)
        if mask is None and hasattr(self._env.unwrapped, "action_masks"):
            mask = self._env.unwrapped.action_masks()
        if mask is not None:
            reply["legal"] = [way.word for way, allowed in zip(self._order, mask, strict=False) if allowed]
        return reply

    def _decode(self, array: Array) -> Any:
        try:
            board = self._decoder.decode(array)
        except ValueError:
            raise Misbehaviour(f"its observation now has shape {array.shape}", "Keep one size throughout") from None
        return (board.astype(np.int64) if (board % 1 == 0).all() else board).tolist()

    def _probe(self, seed: int) -> tuple[list[list[Array]], list[list[int]]]:
        """A few short random games: their observations, and the actions between them."""
        chance, games, taken = random.Random(f"probe {seed}"), [], []
        for number in range(_PROBE_GAMES):
            games.append([board_array(self._env.reset(seed=None if number else seed)[0])])
            taken.append([chance.randrange(len(Direction)) for _ in range(_PROBE_STEPS)])
            for action in taken[-1]:
                observation, _, terminated, truncated, _ = self._env.step(self._first_action + action)
                games[-1].append(board_array(observation))
                if terminated or truncated:
                    break
        return games, taken

    def _find_order(self, games: list[list[Array]], taken: list[list[int]]) -> list[Direction]:
        votes: Counter[tuple[int, Direction]] = Counter()
        for game, actions in zip(games, taken, strict=True):
            for before, after, action in zip(game, game[1:], actions, strict=False):
                with suppress(InputError):
                    board, result = Board(self._decode(before)), Board(self._decode(after))
                    for slide in map(board.slide, board.legal_moves()):
                        changed = differences(slide.board, result.rows)
                        votes[action, slide.direction] += not any(slide.board[cell] for cell, _ in changed)
        support = {order: sum(votes[pair] for pair in enumerate(order)) for order in permutations(Direction)}
        best, second = sorted(support, key=support.__getitem__, reverse=True)[:2]
        if support[best] - support[second] < _PROBE_STEPS:
            remedy = "Pass the order, such as --actions up,right,down,left"
            raise Misbehaviour("probing did not show which action is which direction", remedy)
        return list(best)

    def _takes_board_option(self) -> bool:
        board = Board.empty(np.shape(self._begin()["board"])).place((0, 0), 8)
        try:
            return Board(self._begin(options={"board": list(map(list, board.rows))})["board"]) == board
        except Exception:  # an environment is free to refuse options that it does not know, in any way
            return False
