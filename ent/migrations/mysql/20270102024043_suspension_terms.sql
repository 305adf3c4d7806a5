-- +goose Up
-- modify "users" table
ALTER TABLE `users` ADD COLUMN `suspension_reason` text NULL, ADD COLUMN `suspended_until` bigint NOT NULL DEFAULT 0, ADD INDEX `user_state` (`state`);

-- +goose Down
-- reverse: modify "users" table
ALTER TABLE `users` DROP INDEX `user_state`, DROP COLUMN `suspended_until`, DROP COLUMN `suspension_reason`;
