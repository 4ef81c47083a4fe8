"""Does another 2048 follow the original's rule? This runs its code, so it is never offered to a browser."""

from dataclasses import dataclass
from importlib.resources import files
from typing import TYPE_CHECKING, Any

from exact2048.errors import InputError
from exact2048.text import quoted

if TYPE_CHECKING:
    from exact2048.conformance import Report

_TEMPLATES = {"python": "game.py", "py": "game.py", "javascript": "game.js", "js": "game.js", "node": "game.js"}


@dataclass(frozen=True, slots=True)
class Checked:
    """A report, and the crash that cut it short if there was one."""

    report: "Report"
    crash: InputError | None = None

    def as_json(self) -> dict[str, Any]:
        return self.report.as_json()


def check_game(**options: Any) -> Checked:
    """`conformance.check`, with its arguments, except that a crash comes with all that could be judged."""
    from exact2048.conformance import check
    from exact2048.conformance.protocol import Misbehaviour

    try:
        return Checked(check(**options))
    except Misbehaviour as error:
        if error.report is None:
            raise
        return Checked(error.report, error)


def adapter_template(language: str) -> str:
    """The source of an adapter that passes as it stands, for a clone's author to put their own game in."""
    if (name := _TEMPLATES.get(language.strip().lower())) is None:
        remedy = (
            "Use python or javascript. Either shows the few requests that an adapter in another language must answer"
        )
        raise InputError("--template", f"there is none for {quoted(language)}", remedy)
    return (files("exact2048") / "conformance" / "templates" / name).read_text(encoding="utf-8")
