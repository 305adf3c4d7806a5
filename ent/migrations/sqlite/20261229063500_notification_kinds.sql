-- +goose Up
DROP INDEX `notification_recipient_id_is_read_seq`;
CREATE INDEX `notification_recipient_id_is_read_seq` ON `notifications` (`recipient_id`, `is_read`, `kind`, `seq`);
