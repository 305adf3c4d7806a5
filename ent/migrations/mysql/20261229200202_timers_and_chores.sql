-- +goose Up
-- create "chores" table
CREATE TABLE IF NOT EXISTS `chores` (
  `id` varchar(64) NOT NULL,
  `slot` tinyint unsigned NOT NULL,
  `due_at` bigint NOT NULL,
  PRIMARY KEY (`id`)
) CHARSET utf8mb4 COLLATE utf8mb4_bin;
-- create "timers" table
CREATE TABLE IF NOT EXISTS `timers` (
  `id` bigint NOT NULL,
  `slot` tinyint unsigned NOT NULL,
  `topic` varchar(64) NOT NULL,
  `payload` mediumblob NOT NULL,
  `due_at` bigint NOT NULL,
  PRIMARY KEY (`id`),
  INDEX `timer_due_at` (`due_at`)
) CHARSET utf8mb4 COLLATE utf8mb4_bin;

-- +goose Down
-- reverse: create "timers" table
DROP TABLE `timers`;
-- reverse: create "chores" table
DROP TABLE `chores`;
