import Database from "libsql";

export type Db = Database.Database;

/**
 * Opens the app's own database. A runner or a workout that Kith still lacks is marked in its own row, so the
 * mark commits with the change and survives any crash.
 */
export function openDatabase(path: string): Db {
  const db = new Database(path);
  db.exec(`
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = FULL;
    CREATE TABLE IF NOT EXISTS runners (
      id TEXT PRIMARY KEY,
      name TEXT NOT NULL,
      club TEXT,
      version INTEGER NOT NULL DEFAULT 1,
      mirrored_version INTEGER NOT NULL DEFAULT 0,
      kith_id TEXT,
      refusal TEXT
    );
    CREATE TABLE IF NOT EXISTS workouts (
      id TEXT PRIMARY KEY,
      runner_id TEXT NOT NULL,
      sport TEXT NOT NULL,
      km REAL NOT NULL,
      minutes INTEGER NOT NULL,
      kith_id TEXT,
      refusal TEXT
    );
    CREATE TABLE IF NOT EXISTS activity (
      event_id TEXT NOT NULL,
      type TEXT NOT NULL,
      occurred_at TEXT NOT NULL,
      runner_id TEXT,
      subject_id TEXT
    );
    CREATE TABLE IF NOT EXISTS log_position (only_row INTEGER PRIMARY KEY, cursor TEXT NOT NULL);
  `);
  return db;
}
