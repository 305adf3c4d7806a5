-- +goose Up
-- modify "communities" table
ALTER TABLE `communities` ADD COLUMN `name_key` blob NULL;

-- +goose Down
-- reverse: modify "communities" table
ALTER TABLE `communities` DROP COLUMN `name_key`;
