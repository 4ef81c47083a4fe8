"""What the original does, where it says so, how we check it, and what that leaves open."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from exact2048.show import Block, Caveat, Figures, Heading, Link, Note, Section, Shown, Table, Text, Tip
from exact2048.show.blocks import Word

REPOSITORY = "gabrielecirulli/2048"
COMMIT = "478b6ec346e3787f589e4af751378d06ded4cbbc"
INTRODUCTION = (
    "exact2048 is a rebuild from its behaviour, checked against games that were played through its own JavaScript. "
    "A spawn is a new tile, and a draw is one random number from 0 up to 1."
)
CAVEAT = "None of this proves anything about a fork or a clone."

_TITLE = f"The rule of 2048 is what the original does: {REPOSITORY}, at commit {COMMIT[:7]}"
_MYTHS = "Claims that this commit contradicts"
_COMMANDS = "`exact2048 check` tests a clone, and `exact2048 rules --fork DIR` finds each rule in a fork's own code."
_GAME, _GRID = "js/game_manager.js", "js/grid.js"


class Citation(NamedTuple):
    """Lines of the original."""

    file: str
    first: int
    last: int

    def __str__(self) -> str:
        return f"{self.file}:{self.first}" + (f"-{self.last}" if self.last > self.first else "")

    @property
    def url(self) -> str:
        return f"https://github.com/{REPOSITORY}/blob/{COMMIT}/{self.file}#L{self.first}-L{self.last}"


class Behaviour(NamedTuple):
    name: str
    rule: str
    sources: tuple[Citation, ...]
    check: str
    does_not_prove: str

    def evidence(self) -> Figures:
        return Figures(
            {"Source": _links(self.sources), "Checked by": self.check, "Does not prove": self.does_not_prove}
        )


class Myth(NamedTuple):
    claim: str
    truth: str
    sources: tuple[Citation, ...]


class OriginalRules(Shown):
    """The table of `BEHAVIOURS` and `MYTHS`."""

    def blocks(self) -> Iterator[Block]:
        yield Heading(_TITLE)
        yield Note(INTRODUCTION)
        yield Table([], [(one.name, one.rule) for one in BEHAVIOURS])
        yield from (Section(one.name, [one.evidence()], folded=True) for one in BEHAVIOURS)
        yield self.myths()
        yield Caveat(CAVEAT)
        yield Tip(_COMMANDS)

    def myths(self) -> Section:
        texts = [Text((f"“{myth.claim}” {myth.truth} See ", *_links(myth.sources), ".")) for myth in MYTHS]
        return Section(_MYTHS, texts, folded=True)

    def as_json(self) -> dict[str, Any]:
        def entry(item: Behaviour | Myth) -> dict[str, Any]:
            return {**item._asdict(), "sources": [{**source._asdict(), "url": source.url} for source in item.sources]}

        entries = {"behaviours": list(map(entry, BEHAVIOURS)), "myths": list(map(entry, MYTHS))}
        return {"repository": REPOSITORY, "commit": COMMIT, **entries, "caveat": CAVEAT}

    def as_markdown(self) -> str:
        """The page docs/rules.md."""

        def table(*rows: tuple[str, str, tuple[Citation, ...]], headings: str) -> str:
            lines = (f"| {a} | {b} | {', '.join(f'[{one}]({one.url})' for one in cited)} |" for a, b, cited in rows)
            return "\n".join([f"| {headings} | Source |", "|---|---|---|", *lines])

        parts = [
            "# The rule\n\n<!-- Made by `exact2048 rules --markdown`. -->",
            f"{_TITLE}. {INTRODUCTION} `exact2048 rules --full` adds how each rule is checked.",
            table(*(one[:3] for one in BEHAVIOURS), headings="Behaviour | Rule"),
            f"{CAVEAT} {_COMMANDS}",
            f"## {_MYTHS}",
            table(*MYTHS, headings="Claim | In fact"),
        ]
        return "\n\n".join(parts)


def _links(citations: tuple[Citation, ...]) -> tuple[Word, ...]:
    return tuple(word for one in citations for word in (", ", Link(str(one), one.url)))[1:]


BEHAVIOURS = (
    Behaviour(
        "Opening",
        "A game opens with two ordinary spawns on an empty board.",
        (Citation(_GAME, 7, 7), Citation(_GAME, 62, 66)),
        "The openings of games recorded from the original follow from their draws.",
        "That a board with two tiles is an opening: two tiles can be all that is left after merges.",
    ),
    Behaviour(
        "Spawn value",
        "One draw decides the new tile: below 0.9 it is a 2, otherwise a 4.",
        (Citation(_GAME, 71, 71),),
        "Every recorded spawn follows from its draw. Tests try both sides of 0.9.",
        "That any one game gets 10% 4s, or that a browser's Math.random is uniform. A sample can miss a small bias.",
    ),
    Behaviour(
        "Spawn cell",
        "Every empty cell is equally likely. The n empty cells are listed column by column, each from the top, and "
        "the next draw picks number floor(draw * n), counting from 0.",
        (Citation(_GAME, 72, 72), Citation(_GRID, 37, 64)),
        "Every recorded spawn lands where its draw says.",
        "That all cells of the board get equally many spawns: a cell that is seldom empty gets few.",
    ),
    Behaviour(
        "Directions",
        "0 is up, 1 right, 2 down and 3 left. The tiles nearest the wall move and merge first.",
        (Citation(_GAME, 194, 220),),
        "Recorded games, worked cases such as 0,4,4,4 right, and a test that turning the board turns the slide too.",
        "That other programs number the directions alike. Many do not.",
    ),
    Behaviour(
        "Merge guard",
        "A tile made by a merge does not merge again in that move: 2,2,2,2 left gives 4,4,0,0 and 8 points.",
        (Citation(_GAME, 113, 120), Citation(_GAME, 156, 158)),
        "Recorded games, and worked cases with the guard and without it.",
        "That a row merges only once. It can hold several merges, each of tiles that were there before the move.",
    ),
    Behaviour(
        "Score",
        "Each merge adds the value of the tile that it makes to the score. A spawn adds nothing, so a spawned 4 "
        "costs the 4 points that merging two 2s would have earned.",
        (Citation(_GAME, 167, 167),),
        "The score after every recorded move.",
        "That a score which fits a board was earned. Anyone can compute one that fits.",
    ),
    Behaviour(
        "Blocked swipe",
        "If no tile moves, nothing changes, nothing spawns and no draw is used.",
        (Citation(_GAME, 175, 190),),
        "The recorded games include blocked swipes. One draw too many would spoil every later state.",
        "That a player made none. They leave no trace in a board, a score or a replay.",
    ),
    Behaviour(
        "Win",
        "The game is won when a merge makes 2048. Moves are then ignored until the player chooses to keep playing.",
        (Citation(_GAME, 170, 170), Citation(_GAME, 24, 32), Citation(_GAME, 134, 134)),
        "Recorded games with ignored moves and with keep playing, and one that starts with 2048s but makes none.",
        "That a board with a 2048 on it is won: a loaded position never made that merge.",
    ),
    Behaviour(
        "Over",
        "The game is over when the board is full and no neighbours are equal. It can be won and over at once.",
        (Citation(_GAME, 185, 187), Citation(_GAME, 238, 268)),
        "The flag after every recorded move, and full boards with and without a pair.",
        "That a record which stops was lost. A player may stop at any move.",
    ),
    Behaviour(
        "Size",
        "The board is 4x4 because the page passes in a 4. The rule itself works for any size.",
        (Citation("js/application.js", 3, 3), Citation(_GAME, 1, 2)),
        "The recorded games run from 2x2 to 8x8.",
        "Anything about oblong boards. The original has only squares; we apply its rule to each line.",
    ),
    Behaviour(
        "Storage",
        "The browser keeps bestScore and gameState (grid, score, over, won, keepPlaying). A lost game is deleted.",
        (Citation("js/local_storage_manager.js", 22, 23), Citation(_GAME, 79, 110)),
        "The audit reads a save that the original wrote, and finds the moves and 4s of that game.",
        "That a save is genuine. It is plain text that its owner can edit, and it holds no moves.",
    ),
    Behaviour(
        "Randomness",
        "Every draw comes from the browser's Math.random, which is never seeded. Seeds are an addition of exact2048.",
        (Citation(_GAME, 71, 71), Citation(_GRID, 41, 41)),
        "With Math.random replaced by recorded draws, the original and exact2048 go through the same states.",
        "That a game played in the original has a seed, or can be played again from one.",
    ),
)

MYTHS = (
    Myth(
        "The opening tiles skip the 90/10 draw.",
        "They come from the same function as every later tile.",
        (Citation(_GAME, 62, 76),),
    ),
    Myth(
        "20% of games open with a 4.",
        "It is 1 - 0.9 x 0.9 = 19%. Adding 10% twice counts the 1% of games with two 4s twice.",
        (Citation(_GAME, 62, 76),),
    ),
    Myth(
        "The board's size comes from a data attribute of the page.",
        "It is the number 4, written in the call that starts the game.",
        (Citation("js/application.js", 3, 3),),
    ),
    Myth(
        "The game-over scan looks only right and down.",
        "It looks in all four directions, which comes to the same result.",
        (Citation(_GAME, 253, 262),),
    ),
)
