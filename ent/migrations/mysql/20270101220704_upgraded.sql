-- +goose Up
-- modify "placements" table
ALTER TABLE `placements` ADD COLUMN `upgraded` bool NOT NULL DEFAULT false;

-- +goose Down
-- reverse: modify "placements" table
ALTER TABLE `placements` DROP COLUMN `upgraded`;
