-- +goose Up
-- add column "custom" to table: "comments"
ALTER TABLE `comments` ADD COLUMN `custom` blob NULL;
-- add column "custom" to table: "messages"
ALTER TABLE `messages` ADD COLUMN `custom` blob NULL;
-- add columns to table: "posts"
ALTER TABLE `posts` ADD COLUMN `external_id` blob NULL;
ALTER TABLE `posts` ADD COLUMN `custom` blob NULL;
ALTER TABLE `posts` ADD COLUMN `kind` text NULL;
ALTER TABLE `posts` ADD COLUMN `kind_key` integer NOT NULL DEFAULT (0);
-- create index "post_author_id_kind_key_id_slot" to table: "posts"
CREATE INDEX `post_author_id_kind_key_id_slot` ON `posts` (`author_id`, `kind_key`, `id`, `slot`);
-- add column "custom" to table: "reports"
ALTER TABLE `reports` ADD COLUMN `custom` blob NULL;
-- add column "external_id" to table: "users"
ALTER TABLE `users` ADD COLUMN `external_id` blob NULL;
-- add column "badges" to table: "users"
ALTER TABLE `users` ADD COLUMN `badges` blob NULL;
-- add column "custom" to table: "users"
ALTER TABLE `users` ADD COLUMN `custom` blob NULL;
-- create "api_keys" table
CREATE TABLE `api_keys` (
  `id` integer NOT NULL,
  `slot` integer NOT NULL,
  `name` text NOT NULL,
  `token_hash` blob NOT NULL,
  `scopes` integer NOT NULL,
  `created_at` integer NOT NULL,
  PRIMARY KEY (`id`)
);
-- create index "apikey_name" to table: "api_keys"
CREATE UNIQUE INDEX `apikey_name` ON `api_keys` (`name`);
-- create "former_ids" table
CREATE TABLE `former_ids` (
  `id` integer NOT NULL,
  `slot` integer NOT NULL,
  `external_id` blob NULL,
  `erased_at` integer NOT NULL,
  PRIMARY KEY (`id`)
);
-- create index "formerid_erased_at" to table: "former_ids"
CREATE INDEX `formerid_erased_at` ON `former_ids` (`erased_at`);
-- create "log_entries" table
CREATE TABLE `log_entries` (
  `id` integer NOT NULL,
  `slot` integer NOT NULL,
  `event_id` integer NOT NULL,
  `type` text NOT NULL,
  `actor_id` integer NOT NULL,
  `subject_kind` text NOT NULL,
  `subject_id` integer NOT NULL,
  PRIMARY KEY (`id`)
);
-- create "log_heads" table
CREATE TABLE `log_heads` (
  `id` integer NOT NULL,
  `slot` integer NOT NULL,
  `tick` integer NOT NULL,
  `trimmed` integer NOT NULL DEFAULT (0),
  PRIMARY KEY (`id`)
);

-- +goose Down
-- reverse: create "log_heads" table
DROP TABLE `log_heads`;
-- reverse: create "log_entries" table
DROP TABLE `log_entries`;
-- reverse: create index "formerid_erased_at" to table: "former_ids"
DROP INDEX `formerid_erased_at`;
-- reverse: create "former_ids" table
DROP TABLE `former_ids`;
-- reverse: create index "apikey_name" to table: "api_keys"
DROP INDEX `apikey_name`;
-- reverse: create "api_keys" table
DROP TABLE `api_keys`;
-- reverse: add column "custom" to table: "users"
ALTER TABLE `users` DROP COLUMN `custom`;
-- reverse: add column "badges" to table: "users"
ALTER TABLE `users` DROP COLUMN `badges`;
-- reverse: add column "external_id" to table: "users"
ALTER TABLE `users` DROP COLUMN `external_id`;
-- reverse: add column "custom" to table: "reports"
ALTER TABLE `reports` DROP COLUMN `custom`;
-- reverse: create index "post_author_id_kind_key_id_slot" to table: "posts"
DROP INDEX `post_author_id_kind_key_id_slot`;
-- reverse: add columns to table: "posts"
ALTER TABLE `posts` DROP COLUMN `kind_key`;
ALTER TABLE `posts` DROP COLUMN `kind`;
ALTER TABLE `posts` DROP COLUMN `custom`;
ALTER TABLE `posts` DROP COLUMN `external_id`;
-- reverse: add column "custom" to table: "messages"
ALTER TABLE `messages` DROP COLUMN `custom`;
-- reverse: add column "custom" to table: "comments"
ALTER TABLE `comments` DROP COLUMN `custom`;
