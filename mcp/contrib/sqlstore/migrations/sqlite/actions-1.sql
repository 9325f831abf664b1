-- One row for each draft or proposal. The data is opaque here: it carries its
-- own format version, so a new release of the library needs no new table.
CREATE TABLE assetmcp_action_records (
    kind       text NOT NULL,
    id         text NOT NULL,
    owner_kind text NOT NULL,
    owner_id   text NOT NULL,
    state      text NOT NULL,
    expires_at integer NOT NULL, -- Unix microseconds
    data       blob NOT NULL,
    PRIMARY KEY (kind, id)
);

CREATE INDEX assetmcp_action_records_owner ON assetmcp_action_records (kind, owner_id);
CREATE INDEX assetmcp_action_records_expiry ON assetmcp_action_records (expires_at);
