-- The text index of calls (server/calls/lookup/text-index.ts). It is derived: once emptied, the server fills it again.
CREATE TABLE search_blocks (block INTEGER PRIMARY KEY, grams INTEGER[] NOT NULL);
CREATE INDEX search_blocks_grams_idx ON search_blocks USING gin (grams) WITH (gin_pending_list_limit = 512);
