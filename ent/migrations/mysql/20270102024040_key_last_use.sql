-- +goose Up
-- modify "api_keys" table
ALTER TABLE `api_keys` ADD COLUMN `last_used_at` bigint NOT NULL DEFAULT 0;

-- +goose Down
-- reverse: modify "api_keys" table
ALTER TABLE `api_keys` DROP COLUMN `last_used_at`;
