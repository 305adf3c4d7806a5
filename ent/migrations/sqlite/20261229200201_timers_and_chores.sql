-- +goose Up
-- create "chores" table
CREATE TABLE `chores` (
  `id` text NOT NULL,
  `slot` integer NOT NULL,
  `due_at` integer NOT NULL,
  PRIMARY KEY (`id`)
);
-- create "timers" table
CREATE TABLE `timers` (
  `id` integer NOT NULL,
  `slot` integer NOT NULL,
  `topic` text NOT NULL,
  `payload` blob NOT NULL,
  `due_at` integer NOT NULL,
  PRIMARY KEY (`id`)
);
-- create index "timer_due_at" to table: "timers"
CREATE INDEX `timer_due_at` ON `timers` (`due_at`);

-- +goose Down
-- reverse: create index "timer_due_at" to table: "timers"
DROP INDEX `timer_due_at`;
-- reverse: create "timers" table
DROP TABLE `timers`;
-- reverse: create "chores" table
DROP TABLE `chores`;
