-- +goose Up
-- create "audience_lists" table
CREATE TABLE IF NOT EXISTS `audience_lists` (
  `id` bigint NOT NULL,
  `slot` tinyint unsigned NOT NULL,
  `owner_id` bigint NOT NULL,
  `name` text NOT NULL,
  `members` blob NULL,
  `deleted` bool NOT NULL,
  PRIMARY KEY (`id`),
  INDEX `audiencelist_owner_id_deleted_id` (`owner_id`, `deleted`, `id`)
) CHARSET utf8mb4 COLLATE utf8mb4_bin;
-- create "contact_lookups" table
CREATE TABLE IF NOT EXISTS `contact_lookups` (
  `id` bigint NOT NULL,
  `slot` tinyint unsigned NOT NULL,
  `owner_id` bigint NOT NULL,
  `numbers` bigint NOT NULL,
  PRIMARY KEY (`id`),
  INDEX `contactlookup_owner_id_id` (`owner_id`, `id`)
) CHARSET utf8mb4 COLLATE utf8mb4_bin;
-- create "friend_requests" table
CREATE TABLE IF NOT EXISTS `friend_requests` (
  `slot` tinyint unsigned NOT NULL,
  `sender_id` bigint NOT NULL,
  `made_at` bigint NOT NULL,
  `greeting` text NOT NULL,
  `declined` bool NOT NULL,
  `low_mark` bigint NOT NULL,
  `high_mark` bigint NOT NULL,
  `low_id` bigint NOT NULL,
  `high_id` bigint NOT NULL,
  PRIMARY KEY (`low_id`, `high_id`)
) CHARSET utf8mb4 COLLATE utf8mb4_bin;
-- create "received_requests" table
CREATE TABLE IF NOT EXISTS `received_requests` (
  `id` bigint NOT NULL,
  `slot` tinyint unsigned NOT NULL,
  `owner_id` bigint NOT NULL,
  `made_at` bigint NOT NULL,
  `sender_id` bigint NOT NULL,
  PRIMARY KEY (`id`),
  UNIQUE INDEX `receivedrequest_owner_id_made_at` (`owner_id`, `made_at`)
) CHARSET utf8mb4 COLLATE utf8mb4_bin;
-- create "remarks" table
CREATE TABLE IF NOT EXISTS `remarks` (
  `slot` tinyint unsigned NOT NULL,
  `text` text NOT NULL,
  `search_key` blob NOT NULL,
  `owner_id` bigint NOT NULL,
  `other_id` bigint NOT NULL,
  PRIMARY KEY (`owner_id`, `other_id`),
  INDEX `remark_other_id` (`other_id`)
) CHARSET utf8mb4 COLLATE utf8mb4_bin;

-- +goose Down
-- reverse: create "remarks" table
DROP TABLE `remarks`;
-- reverse: create "received_requests" table
DROP TABLE `received_requests`;
-- reverse: create "friend_requests" table
DROP TABLE `friend_requests`;
-- reverse: create "contact_lookups" table
DROP TABLE `contact_lookups`;
-- reverse: create "audience_lists" table
DROP TABLE `audience_lists`;
