-- +goose Up
-- modify "posts" table
ALTER TABLE `posts` ADD COLUMN `contributor_id` bigint NOT NULL DEFAULT 0;

-- +goose Down
-- reverse: modify "posts" table
ALTER TABLE `posts` DROP COLUMN `contributor_id`;
