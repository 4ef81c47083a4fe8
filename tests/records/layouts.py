"""Honest games, written down as people might. Nothing here shares code with the readers."""

import csv
import io
import json
import random
from functools import cache

from exact2048 import Game, records
from exact2048.rules import policies
from tests.records.helpers import verse_text, workbook

SIZES = [(4, 4)] * 7 + [(3, 3), (5, 5), (3, 4), (2, 4), (2, 2)]
NAMES = ["Al", "Zoë", "李雷", "Smith, J", "2048fan", "64", "x", "The Score", 'Bo "B"', "Total"]
COMMENTS = ["", "", "gg", "thx", "128", "4", "my best score!", "n/a", "4x4", "12:30", "took 2 days", "160"]
CHAT = ["thx", "gg", "Thanks!", "my best so far :)", "score 1,320", "lol", "abc", "-- ", "Sent from my phone", "谢谢"]
CHAT += ["https://example.org/a?b=1", "Congratulations", "2048", "wow", "PB", "Please check this one, it took 3 days."]


@cache
def game(number):
    """One of a few hundred honest games, stopped anywhere from its opening to its end."""
    chance = random.Random(number)
    moves = chance.choice([0, 1, 3, 8, 20, 22, 50, 120, 300, 300, 1000])
    return policies.play(Game(chance.choice(SIZES), seed=number), chance.choice(["corner", "random"]), moves)


@cache
def games_of(size):
    return [game(number) for number in range(300) if game(number).board.size == size]


def number_text(chance, number):
    return f"{number:,}".replace(",", chance.choice(["", "", "", ",", ",", ".", " ", "'"]))


def tile_writer(chance):
    def short(tile):
        return f"{tile // 1024}k" if tile >= 1024 else str(tile)

    return chance.choice([str] * 6 + [short, "{:,}".format, lambda tile: f"2^{tile.bit_length() - 1}"])


def board_text(chance, board):
    """Its rows, or just its tiles, on one line or several."""
    write, empty = tile_writer(chance), chance.choice(["0", "0", "0", ".", "-", "x", "*", "__", "--"])
    rows = [[write(tile) if tile else empty for tile in row] for row in board.rows]
    between, lists = chance.choice([" ", ",", ", ", "\t", "  "]), [list(row) for row in board.rows]
    tiles = list(map(write, board.tiles))
    tiles = chance.choice([tiles, tiles[::-1]])
    width = chance.randint(2, 6)
    return chance.choice(
        [
            chance.choice(["/", " / ", "\n", "\r\n"]).join(map(between.join, rows)),
            "\n".join(map(between.join, rows)),
            "\n".join(f"| {' | '.join(row)} |" for row in rows),
            chance.choice(["{}", "array({})"]).format(lists),
            between.join(cell for row in rows for cell in row),
            chance.choice([between, "+", " + "]).join(tiles),
            between.join(chance.sample(tiles, len(tiles))),
            "\n".join(between.join(tiles[at : at + width]) for at in range(0, len(tiles), width)),
        ]
    )


def typed(chance):
    """The words of `exact2048 score`, and the size."""
    played = game(chance.randrange(300))
    board, score = board_text(chance, played.board), number_text(chance, played.score)
    words = chance.choice([[board, score], [board, score], [*board.split(), *score.split()], board.split(), [board]])
    words = [board] if words in (["2", "4"], ["4", "4"]) else words  # two words are a tile and a score
    return words, None if played.board.size == (4, 4) else "{}x{}".format(*played.board.size)


def _board_columns(chance, size):
    """Headings, and a function from a board to lines of cells."""
    rows, columns = size
    name = chance.choice(["board", "Board", "Final board", "tiles", "Grid", "Position", "Paste your board", "Brett"])
    blank = chance.choice(["0", "0", ""])

    def flat(board):
        return [[str(tile or blank) for row in board.rows for tile in row]]

    def by_row(board):
        return [" ".join(map(str, row)) for row in board.rows]

    def listed(board):
        return [[*map(str, board.tiles), *[""] * (rows * columns - len(board.tiles))]]

    numbered = [chance.choice(["c{}", "cell {}", "{}", "tile_{}"]).format] * (rows * columns)
    whole = [name], lambda board: [[board_text(chance, board)]]
    return chance.choice(
        [
            *[whole] * 6,
            ([], lambda board: [[]]),
            ([], lambda board: [[]]),
            ([name, *[""] * (rows * columns - 1)], chance.choice([flat, listed])),
            ([*[""] * (rows * columns - 1), name], flat),
            ([write(at) for at, write in enumerate(numbered, 1)], chance.choice([flat, listed])),
            ([name, *[""] * (rows - 1)], lambda board: [by_row(board)]),
            ([name, *(f"row {at}" for at in range(2, rows + 1))], lambda board: [by_row(board)]),
            ([f"Row {at}" for at in range(1, rows + 1)], lambda board: [by_row(board)]),
            ([name], lambda board: [[row] for row in by_row(board)]),
            ([name, *[""] * (columns - 1)], lambda board: [[str(tile or blank) for tile in row] for row in board.rows]),
        ]
    )


def table(chance):
    """A file of claims."""
    size = chance.choice(SIZES)
    games = chance.choices(games_of(size), k=chance.randint(1, 4))
    headings, lines_of = _board_columns(chance, size)
    optional = {
        chance.choice(["Player", "name", "What is your name?"]): lambda played: chance.choice(NAMES),
        chance.choice(["Rank", "Position", "#"]): lambda played: str(2 ** games.index(played)),
        chance.choice(["Highest tile", "maxTile"]): lambda played: tile_writer(chance)(played.board.tiles[0]),
        "moves": lambda played: chance.choice([number_text(chance, played.moves)] * 3 + ["", "n/a", "-"]),
        "comment": lambda played: chance.choice(COMMENTS),
        "Date": lambda played: chance.choice(["2026-02-04", "2/4/16", "4/8"]),
        "Seconds": lambda played: str(chance.randrange(1000)),
    }
    fields = {name: write for name, write in optional.items() if chance.random() < 0.4 and name not in headings}
    score = chance.choice(["score", "Score", "Final score", "Points", "Best score", "What was your score?"])
    fields[score] = lambda played: number_text(chance, played.score)
    title = chance.choice([[], [], [], [["Leaderboard, by score"], []], [["Week 2", "", "scores"]]])
    if size != (4, 4) and chance.random() < 0.3:
        title = [["Results on {}x{}".format(*size)]]
    elif size != (4, 4) or chance.random() < 0.1:
        fields[chance.choice(["size", "Board size", "Mode"])] = lambda played: "{}x{}".format(*size)
    names = chance.sample(list(fields), len(fields))
    at, score_line = chance.randint(0, len(names)), chance.choice([0, 0, 0, -1])
    rows = [*title, [*names[:at], *headings, *names[at:]]]
    for played in games:
        lines, values = lines_of(played.board), [fields[name](played) for name in names]
        for line in lines:
            beside = values if line is lines[score_line] else [""] * len(values)
            rows.append([*beside[:at], *line, *beside[at:]])
    if chance.random() < 0.1:
        total = sum(played.score for played in games)
        summary = [str(chance.choice([total, total // len(games)])) if name == score else "" for name in names]
        rows += [[*summary[:at], *[""] * len(headings), *summary[at:]]] * (len(games) > 1)
    return _saved(chance, rows, len(title))


def _saved(chance, rows, header):
    kind = chance.random()
    if kind < 0.02:
        return workbook(Sheet=[[int(cell) if cell.isdigit() else cell or None for cell in row] for row in rows])
    if kind < 0.1 and all(rows[header]) and not header:
        return "\n".join(json.dumps(dict(zip(rows[0], row, strict=True))) for row in rows[1:]).encode()
    separator = chance.choice(",,,;\t")
    if kind < 0.3:  # typed by hand: no quotes, and no separators after the last cell
        lines = (separator.join(" ".join(cell.split()).replace("Smith,", "Smith") for cell in row) for row in rows)
        text = "\n".join(line if n == header else line.rstrip(separator) for n, line in enumerate(lines))
    else:
        csv.writer(stream := io.StringIO(), delimiter=separator).writerows(rows)
        text = stream.getvalue()
    return text.encode(chance.choice(["utf-8", "utf-8", "utf-8-sig", "utf-16", "cp1252"]), "replace")


def replay_text(chance, played):
    record = records.Record.from_game(played)
    kind = chance.choice(["verse", "verse", "rpl1", "old", "old"])
    if kind == "old" and played.board.size in ((4, 4), (3, 3), (3, 4), (2, 4)):
        size = "{}x{}".format(*played.board.size)
        starts = [f"replay_{size}", f"replay:{size}", *(["replay_", "replay_", "replay:", "replay"] * (size == "4x4"))]
        return chance.choice(starts) + verse_text(played).removeprefix("replay_")
    return records.encode(record, "rpl1" if kind == "rpl1" else "verse").data.decode("latin-1")


def pasted(chance):
    """A message with replays in it."""
    lines, count = [], chance.choice([1, 1, 1, 2, 3])
    for _ in range(count):
        text = replay_text(chance, game(chance.randrange(300)))
        width = chance.choice([40, 72, 76, 80, 200, *[10**6] * 10])
        text = "\n".join(text[at : at + width] for at in range(0, len(text), width))
        around = ["{}"] * 8 + ["{} ", "{}  ", "'{}'", "```\n{}\n```", "Replay: {}", "My game:\n{}", "{} thx", "`{}`"]
        lines.append(chance.choice(around).format(text))
        lines += chance.sample(CHAT, chance.choice([0, 0, 1, 1, 2]))
    text = chance.choice(["\n", "\n", "\n\n"]).join(lines) + chance.choice(["", "\n"])
    return text.replace("\n", chance.choice(["\n", "\r\n"])).encode(chance.choice(["utf-8", "utf-16"]))
