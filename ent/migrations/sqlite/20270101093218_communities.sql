-- +goose Up
-- modify "posts" table
ALTER TABLE `posts` ADD COLUMN `contributor_id` integer NOT NULL DEFAULT (0);
-- create "communities" table
CREATE TABLE `communities` (
  `id` integer NOT NULL,
  `slot` integer NOT NULL,
  `owner_id` integer NOT NULL,
  `name` text NOT NULL,
  `description` text NULL,
  `avatar_id` integer NOT NULL,
  `avatar_owner_id` integer NOT NULL,
  `access` text NOT NULL,
  `posting` text NOT NULL,
  `member_count` integer NOT NULL DEFAULT (0),
  `deleted` bool NOT NULL DEFAULT (false),
  `external_id` blob NULL,
  `custom` blob NULL,
  PRIMARY KEY (`id`)
);
-- create index "community_external_id" to table: "communities"
CREATE UNIQUE INDEX `community_external_id` ON `communities` (`external_id`);
-- create index "community_avatar_owner_id" to table: "communities"
CREATE INDEX `community_avatar_owner_id` ON `communities` (`avatar_owner_id`);
-- create "contributions" table
CREATE TABLE `contributions` (
  `id` integer NOT NULL,
  `slot` integer NOT NULL,
  `author_id` integer NOT NULL,
  PRIMARY KEY (`id`)
);
-- create index "contribution_author_id_id" to table: "contributions"
CREATE INDEX `contribution_author_id_id` ON `contributions` (`author_id`, `id`);
-- create "memberships" table
CREATE TABLE `memberships` (
  `id` integer NOT NULL,
  `slot` integer NOT NULL,
  `community_id` integer NOT NULL,
  `user_id` integer NOT NULL,
  `status` integer NOT NULL,
  `is_member` bool NOT NULL,
  `muted` bool NOT NULL,
  PRIMARY KEY (`id`)
);
-- create index "membership_user_id_community_id" to table: "memberships"
CREATE UNIQUE INDEX `membership_user_id_community_id` ON `memberships` (`user_id`, `community_id`);
-- create index "membership_community_id_status_id_slot" to table: "memberships"
CREATE INDEX `membership_community_id_status_id_slot` ON `memberships` (`community_id`, `status`, `id`, `slot`);
-- create index "membership_community_id_is_member_id_slot" to table: "memberships"
CREATE INDEX `membership_community_id_is_member_id_slot` ON `memberships` (`community_id`, `is_member`, `id`, `slot`);

-- +goose Down
-- reverse: create index "membership_community_id_is_member_id_slot" to table: "memberships"
DROP INDEX `membership_community_id_is_member_id_slot`;
-- reverse: create index "membership_community_id_status_id_slot" to table: "memberships"
DROP INDEX `membership_community_id_status_id_slot`;
-- reverse: create index "membership_user_id_community_id" to table: "memberships"
DROP INDEX `membership_user_id_community_id`;
-- reverse: create "memberships" table
DROP TABLE `memberships`;
-- reverse: create index "contribution_author_id_id" to table: "contributions"
DROP INDEX `contribution_author_id_id`;
-- reverse: create "contributions" table
DROP TABLE `contributions`;
-- reverse: create index "community_avatar_owner_id" to table: "communities"
DROP INDEX `community_avatar_owner_id`;
-- reverse: create index "community_external_id" to table: "communities"
DROP INDEX `community_external_id`;
-- reverse: create "communities" table
DROP TABLE `communities`;
-- reverse: modify "posts" table
ALTER TABLE `posts` DROP COLUMN `contributor_id`;
