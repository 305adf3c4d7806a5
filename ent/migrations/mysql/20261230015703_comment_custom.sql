-- +goose Up
-- modify "comments" table
ALTER TABLE `comments` ADD COLUMN `custom` blob NULL;

-- +goose Down
-- reverse: modify "comments" table
ALTER TABLE `comments` DROP COLUMN `custom`;
