-- The text index of calls (server/calls/lookup/text-index.ts). It is derived: once emptied, the server fills it again.
CREATE VIRTUAL TABLE search_blocks USING fts5(grams, content = '', detail = none, tokenize = 'ascii');
