-- One row for each idempotency key. The record is opaque here: it carries its
-- own format version, so a new release of the library needs no new table.
CREATE TABLE IF NOT EXISTS assetmcp_replays (
    requester       text COLLATE "C" NOT NULL,
    tool            text COLLATE "C" NOT NULL,
    idempotency_key text COLLATE "C" NOT NULL,
    record          bytea            NOT NULL,
    claimed_at      timestamptz      NOT NULL,
    expires_at      timestamptz      NOT NULL,
    PRIMARY KEY (requester, tool, idempotency_key)
);

CREATE INDEX IF NOT EXISTS assetmcp_replays_expiry ON assetmcp_replays (expires_at);
-- One row for each draft or proposal. The data is opaque here: it carries its
-- own format version, so a new release of the library needs no new table.
CREATE TABLE IF NOT EXISTS assetmcp_action_records (
    kind       text COLLATE "C" NOT NULL,
    id         uuid             NOT NULL,
    owner_kind text COLLATE "C" NOT NULL,
    owner_id   text COLLATE "C" NOT NULL,
    state      text COLLATE "C" NOT NULL,
    expires_at timestamptz      NOT NULL,
    data       bytea            NOT NULL,
    PRIMARY KEY (kind, id)
);

CREATE INDEX IF NOT EXISTS assetmcp_action_records_owner ON assetmcp_action_records (kind, owner_id);
CREATE INDEX IF NOT EXISTS assetmcp_action_records_expiry ON assetmcp_action_records (expires_at);
