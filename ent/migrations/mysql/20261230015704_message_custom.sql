-- +goose Up
-- modify "messages" table
ALTER TABLE `messages` ADD COLUMN `custom` blob NULL;

-- +goose Down
-- reverse: modify "messages" table
ALTER TABLE `messages` DROP COLUMN `custom`;
