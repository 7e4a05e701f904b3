-- Version 1. Ids are never reused, so an old link cannot open somebody else's game.

CREATE TABLE players (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    name        TEXT NOT NULL,
    -- In lower case. SQLite's own NOCASE knows only ASCII.
    folded_name TEXT NOT NULL UNIQUE
) STRICT;

CREATE TABLE games (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    -- NULL for a guest.
    player   INTEGER REFERENCES players ON DELETE CASCADE,
    board    TEXT NOT NULL,
    k        INTEGER NOT NULL,
    -- Names with spaces between them.
    rules    TEXT NOT NULL,
    -- The player's side. X starts.
    side     TEXT NOT NULL CHECK (side IN ('x', 'o')),
    level    TEXT NOT NULL,
    seed     INTEGER NOT NULL DEFAULT (random()),
    -- NULL while the game goes on.
    outcome  TEXT CHECK (outcome IN ('x', 'o', 'draw')),
    -- Goes up by one with every move and undo.
    revision INTEGER NOT NULL DEFAULT 0,
    started  TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
    updated  TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ'))
) STRICT;

CREATE INDEX games_by_player ON games (player);

CREATE TABLE moves (
    game   INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
    -- From 1.
    ply    INTEGER NOT NULL,
    -- From 0, in reading order.
    cell   INTEGER NOT NULL,
    -- Whether a move of the perfect level was proven; NULL for any other move.
    proven INTEGER,
    PRIMARY KEY (game, ply)
) STRICT, WITHOUT ROWID;
