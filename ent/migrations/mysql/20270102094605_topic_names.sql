-- +goose Up
-- modify "tags" table
ALTER TABLE `tags` ADD COLUMN `name` varbinary(255) NULL, ADD COLUMN `author_id` bigint NOT NULL DEFAULT 0, ADD INDEX `tag_name_post_id` (`name`, `post_id`);

-- +goose Down
-- reverse: modify "tags" table
ALTER TABLE `tags` DROP INDEX `tag_name_post_id`, DROP COLUMN `author_id`, DROP COLUMN `name`;
