-- +goose Up
-- add column "by_key" to table: "logins"
ALTER TABLE `logins` ADD COLUMN `by_key` bool NOT NULL DEFAULT (false);

-- +goose Down
-- reverse: add column "by_key" to table: "logins"
ALTER TABLE `logins` DROP COLUMN `by_key`;
