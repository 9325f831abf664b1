-- One row for each idempotency key. The record is opaque here: it carries its
-- own format version, so a new release of the library needs no new table.
CREATE TABLE assetmcp_replays (
    requester       text NOT NULL,
    tool            text NOT NULL,
    idempotency_key text NOT NULL,
    record          blob NOT NULL,
    claimed_at      integer NOT NULL, -- Unix microseconds
    expires_at      integer NOT NULL, -- Unix microseconds
    PRIMARY KEY (requester, tool, idempotency_key)
);

CREATE INDEX assetmcp_replays_expiry ON assetmcp_replays (expires_at);
