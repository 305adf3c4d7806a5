-- +goose Up
-- modify "posts" table
ALTER TABLE `posts` ADD COLUMN `external_id` varbinary(255) NULL, ADD COLUMN `custom` blob NULL, ADD COLUMN `kind` text NULL, ADD COLUMN `kind_key` bigint NOT NULL DEFAULT 0, ADD INDEX `post_author_id_kind_key_id_slot` (`author_id`, `kind_key`, `id`, `slot`);

-- +goose Down
-- reverse: modify "posts" table
ALTER TABLE `posts` DROP INDEX `post_author_id_kind_key_id_slot`, DROP COLUMN `kind_key`, DROP COLUMN `kind`, DROP COLUMN `custom`, DROP COLUMN `external_id`;
