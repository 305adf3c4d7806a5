-- +goose Up
-- create "api_keys" table
CREATE TABLE IF NOT EXISTS `api_keys` (
  `id` bigint NOT NULL,
  `slot` tinyint unsigned NOT NULL,
  `name` varchar(64) NOT NULL,
  `token_hash` varbinary(32) NOT NULL,
  `scopes` bigint NOT NULL,
  `created_at` bigint NOT NULL,
  PRIMARY KEY (`id`),
  UNIQUE INDEX `apikey_name` (`name`)
) CHARSET utf8mb4 COLLATE utf8mb4_bin;
-- create "former_ids" table
CREATE TABLE IF NOT EXISTS `former_ids` (
  `id` bigint NOT NULL,
  `slot` tinyint unsigned NOT NULL,
  `external_id` varbinary(255) NULL,
  `erased_at` bigint NOT NULL,
  PRIMARY KEY (`id`),
  INDEX `formerid_erased_at` (`erased_at`)
) CHARSET utf8mb4 COLLATE utf8mb4_bin;
-- create "log_entries" table
CREATE TABLE IF NOT EXISTS `log_entries` (
  `id` bigint NOT NULL,
  `slot` tinyint unsigned NOT NULL,
  `event_id` bigint NOT NULL,
  `type` varchar(64) NOT NULL,
  `actor_id` bigint NOT NULL,
  `subject_kind` varchar(32) NOT NULL,
  `subject_id` bigint NOT NULL,
  PRIMARY KEY (`id`)
) CHARSET utf8mb4 COLLATE utf8mb4_bin;
-- create "log_heads" table
CREATE TABLE IF NOT EXISTS `log_heads` (
  `id` bigint NOT NULL,
  `slot` tinyint unsigned NOT NULL,
  `tick` bigint NOT NULL,
  `trimmed` bigint NOT NULL DEFAULT 0,
  PRIMARY KEY (`id`)
) CHARSET utf8mb4 COLLATE utf8mb4_bin;

-- +goose Down
-- reverse: create "log_heads" table
DROP TABLE `log_heads`;
-- reverse: create "log_entries" table
DROP TABLE `log_entries`;
-- reverse: create "former_ids" table
DROP TABLE `former_ids`;
-- reverse: create "api_keys" table
DROP TABLE `api_keys`;
