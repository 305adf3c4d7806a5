-- +goose Up
-- modify "logins" table
ALTER TABLE `logins` ADD COLUMN `by_key` bool NOT NULL DEFAULT false;

-- +goose Down
-- reverse: modify "logins" table
ALTER TABLE `logins` DROP COLUMN `by_key`;
