-- +goose Up
-- One statement replaces the index, so it is never missing and this may be run twice.
ALTER TABLE `notifications` DROP INDEX `notification_recipient_id_is_read_seq`, ADD INDEX `notification_recipient_id_is_read_seq` (`recipient_id`, `is_read`, `kind`, `seq`);
