-- An invented cron ledger. "Now" is 2027-01-15T08:00:00Z. As text, the failure would sort last.
PRAGMA journal_mode = wal;
CREATE TABLE executions (id INTEGER PRIMARY KEY, job_id TEXT, status TEXT,
  claimed_at TEXT NOT NULL, started_at TEXT, finished_at TEXT, progress_at TEXT);
INSERT INTO executions (job_id, status, claimed_at, finished_at) VALUES
  ('00000000beef', 'failed', '2027-01-15T10:30:00+05:30', '2027-01-15T10:32:00+05:30'),
  ('00000000beef', 'completed', '2027-01-15T06:00:00+00:00', '2027-01-15T06:04:00.500000+00:00'),
  ('00000000beef', 'completed', '2027-01-14T23:00:00-08:00', '2027-01-14T23:05:00-08:00'),
  ('00000000dead', 'completed', '2027-01-15T01:00:00+00:00', '2027-01-15T01:09:00+00:00');
