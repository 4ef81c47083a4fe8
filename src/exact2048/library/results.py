"""What the library answers about its games."""

from dataclasses import dataclass
from typing import Any

from exact2048.library.imports import Imported
from exact2048.library.view import View
from exact2048.text import counted


@dataclass(frozen=True, slots=True)
class Added:
    """A game that was imported, and how its file was read."""

    view: View
    origin: Imported

    @property
    def headline(self) -> str:
        view = self.view
        return f"Imported as game {view.id}, with {view.progress if view.state.moves else counted(view.score, 'point')}"

    def as_json(self) -> dict[str, Any]:
        picture = self.origin.picture and self.origin.picture.as_json()
        return self.view.as_json() | {
            "headline": self.headline,
            "remarks": list(self.origin.remarks),
            "picture": picture,
        }
