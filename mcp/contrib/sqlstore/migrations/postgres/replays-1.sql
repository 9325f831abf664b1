-- One row for each idempotency key. The record is opaque here: it carries its
-- own format version, so a new release of the library needs no new table.
CREATE TABLE assetmcp_replays (
    requester       text COLLATE "C" NOT NULL,
    tool            text COLLATE "C" NOT NULL,
    idempotency_key text COLLATE "C" NOT NULL,
    record          bytea            NOT NULL,
    claimed_at      timestamptz      NOT NULL,
    expires_at      timestamptz      NOT NULL,
    PRIMARY KEY (requester, tool, idempotency_key)
);

CREATE INDEX assetmcp_replays_expiry ON assetmcp_replays (expires_at);
