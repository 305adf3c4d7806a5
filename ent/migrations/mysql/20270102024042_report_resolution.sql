-- +goose Up
-- modify "reports" table
ALTER TABLE `reports` ADD COLUMN `resolved_by` text NULL, ADD COLUMN `resolved_at` bigint NOT NULL DEFAULT 0, ADD COLUMN `erase_at` bigint NULL, ADD INDEX `report_subject_id_resolved_id_slot` (`subject_id`, `resolved`, `id`, `slot`), ADD INDEX `report_erase_at` (`erase_at`);

-- +goose Down
-- reverse: modify "reports" table
ALTER TABLE `reports` DROP INDEX `report_erase_at`, DROP INDEX `report_subject_id_resolved_id_slot`, DROP COLUMN `erase_at`, DROP COLUMN `resolved_at`, DROP COLUMN `resolved_by`;
