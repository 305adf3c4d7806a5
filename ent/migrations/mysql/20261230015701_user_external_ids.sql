-- +goose Up
-- modify "users" table
ALTER TABLE `users` ADD COLUMN `external_id` varbinary(255) NULL, ADD COLUMN `badges` mediumblob NULL, ADD COLUMN `custom` blob NULL;

-- +goose Down
-- reverse: modify "users" table
ALTER TABLE `users` DROP COLUMN `custom`, DROP COLUMN `badges`, DROP COLUMN `external_id`;
