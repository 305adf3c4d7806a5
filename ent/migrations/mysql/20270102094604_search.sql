-- +goose Up
-- create "backfills" table
CREATE TABLE IF NOT EXISTS `backfills` (
  `id` varchar(64) NOT NULL,
  `slot` tinyint unsigned NOT NULL,
  `target` varchar(255) NOT NULL,
  `below` bigint NOT NULL,
  `done` bigint NOT NULL DEFAULT 0,
  PRIMARY KEY (`id`)
) CHARSET utf8mb4 COLLATE utf8mb4_bin;
-- create "name_keys" table
CREATE TABLE IF NOT EXISTS `name_keys` (
  `id` bigint NOT NULL,
  `slot` tinyint unsigned NOT NULL,
  `user_id` bigint NOT NULL,
  `name` varbinary(255) NOT NULL,
  PRIMARY KEY (`id`),
  INDEX `namekey_name_user_id` (`name`, `user_id`),
  UNIQUE INDEX `namekey_user_id_name` (`user_id`, `name`)
) CHARSET utf8mb4 COLLATE utf8mb4_bin;
-- create "search_documents" table
CREATE TABLE IF NOT EXISTS `search_documents` (
  `id` bigint NOT NULL,
  `slot` tinyint unsigned NOT NULL,
  `reader` varchar(16) NOT NULL,
  `terms` mediumtext NOT NULL,
  PRIMARY KEY (`id`),
  FULLTEXT INDEX `searchdocument_terms` (`terms`)
) CHARSET utf8mb4 COLLATE utf8mb4_bin;
-- create "search_tasks" table
CREATE TABLE IF NOT EXISTS `search_tasks` (
  `id` bigint NOT NULL,
  `slot` tinyint unsigned NOT NULL,
  `post_id` bigint NOT NULL,
  PRIMARY KEY (`id`)
) CHARSET utf8mb4 COLLATE utf8mb4_bin;

-- +goose Down
-- reverse: create "search_tasks" table
DROP TABLE `search_tasks`;
-- reverse: create "search_documents" table
DROP TABLE `search_documents`;
-- reverse: create "name_keys" table
DROP TABLE `name_keys`;
-- reverse: create "backfills" table
DROP TABLE `backfills`;
