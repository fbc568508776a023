-- An invented board. "Now" is 1800000000 (2027-01-15T08:00:00Z). SECRET marks text that eta must not read.
PRAGMA journal_mode = wal;
CREATE TABLE tasks (id TEXT PRIMARY KEY, title TEXT, body TEXT DEFAULT 'SECRET', assignee TEXT, status TEXT,
  priority INTEGER DEFAULT 0, created_at INTEGER DEFAULT 1799990000, started_at INTEGER, completed_at INTEGER,
  consecutive_failures INTEGER DEFAULT 0, max_retries INTEGER);
CREATE TABLE task_links (parent_id TEXT, child_id TEXT, PRIMARY KEY (parent_id, child_id));
CREATE TABLE task_runs (id INTEGER PRIMARY KEY, task_id TEXT, profile TEXT, outcome TEXT,
  started_at INTEGER, ended_at INTEGER, summary TEXT DEFAULT 'SECRET', error TEXT);

INSERT INTO tasks (id, title, assignee, status) VALUES
  ('t_01', 'Rye', 'baker', 'done'),
  ('t_02', 'Spelt', 'baker', 'done'),
  ('t_03', 'Bagels', 'baker', 'running'),
  ('t_04', 'Buns', 'baker', 'ready'),
  ('t_05', 'Boxes', 'baker', 'todo');
UPDATE tasks SET priority = 2, started_at = 1799996000, consecutive_failures = 1, max_retries = 4 WHERE id = 't_03';
INSERT INTO task_links VALUES ('t_03', 't_05'), ('t_04', 't_05');
INSERT INTO task_runs (task_id, profile, outcome, started_at, ended_at, error) VALUES
  ('t_01', 'baker', 'completed', 1799991000, 1799991600, NULL),
  ('t_02', 'baker', 'reclaimed', 1799992000, 1799992100, 'manual_reclaim: asked for by the night shift, SECRET'),
  ('t_02', 'baker', 'completed', 1799993000, 1799993720, NULL),
  ('t_03', 'baker', 'crashed', 1799996000, 1799996300, 'SECRET'),
  ('t_03', 'baker', NULL, 1799999820, NULL, NULL);
