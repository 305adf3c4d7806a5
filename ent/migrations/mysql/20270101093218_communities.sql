-- +goose Up
-- create "communities" table
CREATE TABLE IF NOT EXISTS `communities` (
  `id` bigint NOT NULL,
  `slot` tinyint unsigned NOT NULL,
  `owner_id` bigint NOT NULL,
  `name` text NOT NULL,
  `description` text NULL,
  `avatar_id` bigint NOT NULL,
  `avatar_owner_id` bigint NOT NULL,
  `access` varchar(16) NOT NULL,
  `posting` varchar(16) NOT NULL,
  `member_count` bigint NOT NULL DEFAULT 0,
  `deleted` bool NOT NULL DEFAULT false,
  `external_id` varbinary(255) NULL,
  `custom` blob NULL,
  PRIMARY KEY (`id`),
  UNIQUE INDEX `community_external_id` (`external_id`),
  INDEX `community_avatar_owner_id` (`avatar_owner_id`)
) CHARSET utf8mb4 COLLATE utf8mb4_bin;
-- create "contributions" table
CREATE TABLE IF NOT EXISTS `contributions` (
  `id` bigint NOT NULL,
  `slot` tinyint unsigned NOT NULL,
  `author_id` bigint NOT NULL,
  PRIMARY KEY (`id`),
  INDEX `contribution_author_id_id` (`author_id`, `id`)
) CHARSET utf8mb4 COLLATE utf8mb4_bin;
-- create "memberships" table
CREATE TABLE IF NOT EXISTS `memberships` (
  `id` bigint NOT NULL,
  `slot` tinyint unsigned NOT NULL,
  `community_id` bigint NOT NULL,
  `user_id` bigint NOT NULL,
  `status` tinyint unsigned NOT NULL,
  `is_member` bool NOT NULL,
  `muted` bool NOT NULL,
  PRIMARY KEY (`id`),
  UNIQUE INDEX `membership_user_id_community_id` (`user_id`, `community_id`),
  INDEX `membership_community_id_status_id_slot` (`community_id`, `status`, `id`, `slot`),
  INDEX `membership_community_id_is_member_id_slot` (`community_id`, `is_member`, `id`, `slot`)
) CHARSET utf8mb4 COLLATE utf8mb4_bin;

-- +goose Down
-- reverse: create "memberships" table
DROP TABLE `memberships`;
-- reverse: create "contributions" table
DROP TABLE `contributions`;
-- reverse: create "communities" table
DROP TABLE `communities`;
