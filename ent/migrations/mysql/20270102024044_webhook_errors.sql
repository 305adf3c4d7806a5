-- +goose Up
-- modify "webhooks" table
ALTER TABLE `webhooks` ADD COLUMN `last_error` text NULL;

-- +goose Down
-- reverse: modify "webhooks" table
ALTER TABLE `webhooks` DROP COLUMN `last_error`;
