-- A state in format 1, which every later release must open. Never change this file.
PRAGMA application_id = 1414087765;
PRAGMA user_version = 1;
CREATE TABLE seen (key INTEGER PRIMARY KEY);
CREATE TABLE statements (
  number INTEGER PRIMARY KEY, first INTEGER NOT NULL, wording INTEGER, shown INTEGER, measure TEXT,
  id TEXT NOT NULL, text TEXT NOT NULL, time INTEGER, author TEXT, url TEXT, repost_of TEXT,
  reposted_by TEXT, platform TEXT, title TEXT, position INTEGER, start INTEGER, "end" INTEGER);
CREATE INDEX by_first ON statements (first) WHERE wording IS NULL;
CREATE INDEX by_wording ON statements (wording) WHERE wording IS NOT NULL;
CREATE INDEX by_shown ON statements (shown) WHERE shown IS NOT NULL;
CREATE INDEX by_measure ON statements (measure, time) WHERE measure IS NOT NULL;
CREATE INDEX by_id ON statements (id) WHERE measure IS NOT NULL;
CREATE VIRTUAL TABLE terms USING fts5(words, content='', detail=none, columnsize=0, tokenize=ascii);
CREATE TABLE figures (number INTEGER PRIMARY KEY, figure TEXT NOT NULL, lapsed INTEGER NOT NULL);
INSERT INTO seen VALUES (-4744137474552361687);
INSERT INTO seen VALUES (-3931321737930374913);
INSERT INTO seen VALUES (1183926374903185462);
INSERT INTO seen VALUES (3800859908066018235);
INSERT INTO seen VALUES (5351281148502421853);
INSERT INTO seen VALUES (9028944473846275367);
INSERT INTO statements VALUES (1, 1, -3936402835670059373, 1, NULL, 'p0', 'Mill Bridge is closed to all traffic.', 1741932300000000, 'police', NULL, NULL, NULL, NULL, NULL, 0, 0, 37);
INSERT INTO statements VALUES (2, 2, 3148962768365715341, 1, 'dead', 'p1', 'Police say 2 people have died in the flood.', 1741935900000000, 'police', NULL, NULL, NULL, NULL, NULL, 0, 0, 43);
INSERT INTO statements VALUES (3, 3, 378037752777440754, NULL, NULL, 'p2', 'A shelter is open at Highfield School tonight.', 1741939500000000, 'u2', NULL, NULL, NULL, NULL, NULL, 0, 0, 46);
INSERT INTO figures VALUES (1, '{"name": "dead", "value": 2, "text": "Police say 2 people have died in the flood.", "id": "p1", "author": "police", "time": "2025-03-14T07:05:00Z", "url": null, "sources": ["p1"], "unit": null, "qualifier": null, "scope": null, "earlier": [], "conflicts": []}', 0);
INSERT INTO terms (rowid, words) VALUES (1, 'mill bridg close traff');
INSERT INTO terms (rowid, words) VALUES (2, 'polic 2 peopl died flood');
INSERT INTO terms (rowid, words) VALUES (3, 'shelt open highf schoo tonig');
