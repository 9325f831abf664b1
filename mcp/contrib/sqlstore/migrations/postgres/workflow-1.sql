-- The data of a resolution and of a receipt is opaque here: it carries its own
-- format version. Times are Unix milliseconds on the engine's clock.
CREATE TABLE assetmcp_resolutions (
    id           text COLLATE "C" NOT NULL PRIMARY KEY,
    version      bigint           NOT NULL,
    owner        text COLLATE "C" NOT NULL,
    state        text COLLATE "C" NOT NULL,
    finished     boolean          NOT NULL,
    written      bigint           NOT NULL,
    staged_bytes bigint           NOT NULL,
    data         bytea            NOT NULL
);

-- A quota is checked without reading the resolutions that do not count towards it.
CREATE INDEX assetmcp_resolutions_unfinished ON assetmcp_resolutions (owner) WHERE NOT finished;
CREATE INDEX assetmcp_resolutions_staged ON assetmcp_resolutions (owner, staged_bytes) WHERE staged_bytes > 0;
CREATE INDEX assetmcp_resolutions_state ON assetmcp_resolutions (state, written);
CREATE INDEX assetmcp_resolutions_written ON assetmcp_resolutions (written);

CREATE TABLE assetmcp_staged_files (
    resolution_id text COLLATE "C" NOT NULL,
    sha256        text COLLATE "C" NOT NULL,
    data          bytea            NOT NULL,
    PRIMARY KEY (resolution_id, sha256)
);

CREATE TABLE assetmcp_receipts (
    operation text COLLATE "C" NOT NULL PRIMARY KEY,
    written   bigint           NOT NULL,
    data      bytea            NOT NULL
);

CREATE INDEX assetmcp_receipts_written ON assetmcp_receipts (written);
