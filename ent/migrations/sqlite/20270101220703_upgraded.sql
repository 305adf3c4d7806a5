-- +goose Up
ALTER TABLE `placements` ADD COLUMN `upgraded` bool NOT NULL DEFAULT (false);

-- +goose Down
ALTER TABLE `placements` DROP COLUMN `upgraded`;
