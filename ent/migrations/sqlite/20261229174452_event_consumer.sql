-- +goose Up
-- disable the enforcement of foreign-keys constraints
PRAGMA foreign_keys = off;
-- create "new_events" table
CREATE TABLE `new_events` (
  `id` integer NOT NULL,
  `slot` integer NOT NULL,
  `topic` text NOT NULL,
  `payload` blob NULL,
  `cache_change` blob NULL,
  `due_at` integer NOT NULL,
  `attempts` integer NOT NULL DEFAULT (0),
  `parked` bool NOT NULL DEFAULT (false),
  `last_error` text NULL,
  `consumer` text NOT NULL DEFAULT (''),
  PRIMARY KEY (`id`)
);
-- copy rows from old table "events" to new temporary table "new_events"
INSERT INTO `new_events` (`id`, `slot`, `topic`, `payload`, `cache_change`, `due_at`, `attempts`, `parked`, `last_error`) SELECT `id`, `slot`, `topic`, `payload`, `cache_change`, `due_at`, `attempts`, `parked`, `last_error` FROM `events`;
-- drop "events" table after copying rows
DROP TABLE `events`;
-- rename temporary table "new_events" to "events"
ALTER TABLE `new_events` RENAME TO `events`;
-- create index "event_parked_due_at" to table: "events"
CREATE INDEX `event_parked_due_at` ON `events` (`parked`, `due_at`);
-- enable back the enforcement of foreign-keys constraints
PRAGMA foreign_keys = on;

-- +goose Down
-- reverse: create index "event_parked_due_at" to table: "events"
DROP INDEX `event_parked_due_at`;
-- reverse: create "new_events" table
DROP TABLE `new_events`;
