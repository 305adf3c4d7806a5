-- +goose Up
-- modify "events" table
ALTER TABLE `events` ADD COLUMN `consumer` varchar(64) NOT NULL DEFAULT '';

-- +goose Down
-- reverse: modify "events" table
ALTER TABLE `events` DROP COLUMN `consumer`;
