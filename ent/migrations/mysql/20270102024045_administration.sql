-- +goose Up
-- create "audit_entries" table
CREATE TABLE IF NOT EXISTS `audit_entries` (
  `id` bigint NOT NULL,
  `slot` tinyint unsigned NOT NULL,
  `action` varchar(64) NOT NULL,
  `by_kind` varchar(16) NOT NULL,
  `by_name` text NOT NULL,
  `by_id` bigint NOT NULL,
  `by_key` bigint NOT NULL,
  `subject_kind` varchar(32) NOT NULL,
  `subject_id` bigint NOT NULL,
  `owner_id` bigint NOT NULL,
  `reason` text NOT NULL,
  `detail` text NOT NULL,
  PRIMARY KEY (`id`),
  INDEX `auditentry_subject_id_id` (`subject_id`, `id`),
  INDEX `auditentry_by_key_id` (`by_key`, `id`),
  INDEX `auditentry_owner_id_id` (`owner_id`, `id`)
) CHARSET utf8mb4 COLLATE utf8mb4_bin;
-- create "daily_totals" table
CREATE TABLE IF NOT EXISTS `daily_totals` (
  `id` bigint NOT NULL,
  `slot` tinyint unsigned NOT NULL,
  `total` bigint NOT NULL,
  PRIMARY KEY (`id`)
) CHARSET utf8mb4 COLLATE utf8mb4_bin;
-- create "visits" table
CREATE TABLE IF NOT EXISTS `visits` (
  `id` bigint NOT NULL,
  `slot` tinyint unsigned NOT NULL,
  `day` bigint NOT NULL,
  PRIMARY KEY (`id`),
  INDEX `visit_day` (`day`)
) CHARSET utf8mb4 COLLATE utf8mb4_bin;

-- +goose Down
-- reverse: create "visits" table
DROP TABLE `visits`;
-- reverse: create "daily_totals" table
DROP TABLE `daily_totals`;
-- reverse: create "audit_entries" table
DROP TABLE `audit_entries`;
