"""The tables of a library, as the steps that build them.

A library's version is the number of steps that it has been through. To change the schema, append a step;
a step that has been released never changes.
"""

APPLICATION_ID = int.from_bytes(b"2048")

_VERSION_1 = (
    f"PRAGMA application_id = {APPLICATION_ID}",
    # AUTOINCREMENT: a tab that still shows a deleted game must never find another under its number.
    """CREATE TABLE games (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        size TEXT NOT NULL,
        seed TEXT NOT NULL,
        imported INTEGER NOT NULL,
        undos INTEGER NOT NULL DEFAULT 0,
        hints INTEGER NOT NULL DEFAULT 0,
        autoplayed INTEGER NOT NULL DEFAULT 0,
        earned INTEGER NOT NULL DEFAULT 0,
        played INTEGER NOT NULL DEFAULT 0
    )""",
    "CREATE INDEX games_by_earned ON games (size, earned)",
    "CREATE INDEX games_by_played ON games (played)",
    # Each event holds the whole state after it, so that nothing is ever replayed. The key forbids a fork.
    """CREATE TABLE events (
        game INTEGER NOT NULL,
        revision INTEGER NOT NULL,
        kind TEXT NOT NULL,
        at INTEGER NOT NULL,
        undo_to INTEGER,
        direction INTEGER,
        spawn_cell INTEGER,
        spawn_tile INTEGER,
        board TEXT NOT NULL,
        score INTEGER NOT NULL,
        moves INTEGER NOT NULL,
        fours INTEGER NOT NULL,
        won INTEGER NOT NULL,
        playing_on INTEGER NOT NULL,
        PRIMARY KEY (game, revision)
    ) WITHOUT ROWID""",
    "CREATE TABLE deleted_best (size TEXT PRIMARY KEY, earned INTEGER NOT NULL) WITHOUT ROWID",
)

_VERSION_2 = (
    "ALTER TABLE games ADD COLUMN practice INTEGER NOT NULL DEFAULT 0",
    # `start` is the board before which no moves are known. `moves` comes last, so that a move never reads it.
    """CREATE TABLE imports (
        game INTEGER PRIMARY KEY,
        start TEXT,
        start_score INTEGER NOT NULL,
        verdict TEXT,
        reason TEXT,
        moves BLOB
    )""",
    """INSERT INTO imports (game, start, start_score)
        SELECT id, board, score FROM games JOIN events ON game = id AND revision = 0 WHERE imported""",
    # Version 1 gave a game with help no score at all. It did not store when a hint came, so those games stay at 0.
    """UPDATE games SET earned = (
        SELECT coalesce(max(score), 0) FROM events WHERE game = games.id AND revision < (
            SELECT min(revision) FROM events WHERE game = games.id AND kind IN ('undo', 'autoplay')))
        WHERE NOT imported AND NOT hints AND (undos OR autoplayed)""",
)

_VERSION_3 = (
    # When the game was deleted, in Unix milliseconds. It can be restored until it is purged.
    "ALTER TABLE games ADD COLUMN deleted INTEGER",
    # The key of the game's moves, under which their review is kept, as they stood at that revision.
    "ALTER TABLE games ADD COLUMN review TEXT",
    "ALTER TABLE games ADD COLUMN review_revision INTEGER",
    # For a practice game that starts from a mistake: the key of the review that is drilled, or 'all'.
    "ALTER TABLE games ADD COLUMN drill TEXT",
    "CREATE TABLE reviews (review TEXT PRIMARY KEY, data BLOB NOT NULL)",
    """CREATE TABLE mistakes (
        review TEXT NOT NULL,
        move INTEGER NOT NULL,
        board TEXT NOT NULL,
        score INTEGER NOT NULL,
        played INTEGER NOT NULL,
        cost REAL NOT NULL,
        PRIMARY KEY (review, move)
    ) WITHOUT ROWID""",
    # The latest answer in a drill. Its key is the board, so that it outlives the review of a game that goes on.
    "CREATE TABLE answers (board TEXT PRIMARY KEY, at INTEGER NOT NULL, good INTEGER NOT NULL) WITHOUT ROWID",
    # For each event of a practice game: the chance after it and, if the player moved, the grade.
    """CREATE TABLE grades (
        game INTEGER NOT NULL,
        revision INTEGER NOT NULL,
        goal INTEGER,
        chance REAL,
        figure TEXT,
        made INTEGER,
        grade TEXT,
        tone TEXT NOT NULL,
        accuracy REAL,
        sentence TEXT,
        PRIMARY KEY (game, revision)
    ) WITHOUT ROWID""",
)

MIGRATIONS: tuple[tuple[str, ...], ...] = (_VERSION_1, _VERSION_2, _VERSION_3)
