-- +goose Up
-- modify "reports" table
ALTER TABLE `reports` ADD COLUMN `custom` blob NULL;

-- +goose Down
-- reverse: modify "reports" table
ALTER TABLE `reports` DROP COLUMN `custom`;
