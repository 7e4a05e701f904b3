-- From version 2 to version 3.

-- What the perfect level proved about the game after its move; NULL where it proved nothing. The
-- distances count the move itself.
ALTER TABLE moves ADD COLUMN result TEXT CHECK (result IN ('x', 'o', 'draw'));
ALTER TABLE moves ADD COLUMN plies INTEGER;
ALTER TABLE moves ADD COLUMN plies_at_most INTEGER;

-- From the request that started the game, so that sending it again starts no other.
ALTER TABLE games ADD COLUMN idempotency_key TEXT;

CREATE UNIQUE INDEX games_by_idempotency_key ON games (idempotency_key)
WHERE idempotency_key IS NOT NULL;
