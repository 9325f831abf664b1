-- One row for each draft or proposal. The data is opaque here: it carries its
-- own format version, so a new release of the library needs no new table.
CREATE TABLE assetmcp_action_records (
    kind       text COLLATE "C" NOT NULL,
    id         uuid             NOT NULL,
    owner_kind text COLLATE "C" NOT NULL,
    owner_id   text COLLATE "C" NOT NULL,
    state      text COLLATE "C" NOT NULL,
    expires_at timestamptz      NOT NULL,
    data       bytea            NOT NULL,
    PRIMARY KEY (kind, id)
);

CREATE INDEX assetmcp_action_records_owner ON assetmcp_action_records (kind, owner_id);
CREATE INDEX assetmcp_action_records_expiry ON assetmcp_action_records (expires_at);
