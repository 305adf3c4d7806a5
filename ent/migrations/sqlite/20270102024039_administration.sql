-- +goose Up
-- add column "last_used_at" to table: "api_keys"
ALTER TABLE `api_keys` ADD COLUMN `last_used_at` integer NOT NULL DEFAULT (0);
-- add column "name_key" to table: "communities"
ALTER TABLE `communities` ADD COLUMN `name_key` blob NULL;
-- add column "resolved_by" to table: "reports"
ALTER TABLE `reports` ADD COLUMN `resolved_by` text NULL;
-- add column "resolved_at" to table: "reports"
ALTER TABLE `reports` ADD COLUMN `resolved_at` integer NOT NULL DEFAULT (0);
-- add column "erase_at" to table: "reports"
ALTER TABLE `reports` ADD COLUMN `erase_at` integer NULL;
-- add column "suspension_reason" to table: "users"
ALTER TABLE `users` ADD COLUMN `suspension_reason` text NULL;
-- add column "suspended_until" to table: "users"
ALTER TABLE `users` ADD COLUMN `suspended_until` integer NOT NULL DEFAULT (0);
-- add column "last_error" to table: "webhooks"
ALTER TABLE `webhooks` ADD COLUMN `last_error` text NULL;
-- create index "report_subject_id_resolved_id_slot" to table: "reports"
CREATE INDEX `report_subject_id_resolved_id_slot` ON `reports` (`subject_id`, `resolved`, `id`, `slot`);
-- create index "report_erase_at" to table: "reports"
CREATE INDEX `report_erase_at` ON `reports` (`erase_at`);
-- create index "user_state" to table: "users"
CREATE INDEX `user_state` ON `users` (`state`);
-- create "audit_entries" table
CREATE TABLE `audit_entries` (
  `id` integer NOT NULL,
  `slot` integer NOT NULL,
  `action` text NOT NULL,
  `by_kind` text NOT NULL,
  `by_name` text NOT NULL,
  `by_id` integer NOT NULL,
  `by_key` integer NOT NULL,
  `subject_kind` text NOT NULL,
  `subject_id` integer NOT NULL,
  `owner_id` integer NOT NULL,
  `reason` text NOT NULL,
  `detail` text NOT NULL,
  PRIMARY KEY (`id`)
);
-- create index "auditentry_subject_id_id" to table: "audit_entries"
CREATE INDEX `auditentry_subject_id_id` ON `audit_entries` (`subject_id`, `id`);
-- create index "auditentry_by_key_id" to table: "audit_entries"
CREATE INDEX `auditentry_by_key_id` ON `audit_entries` (`by_key`, `id`);
-- create index "auditentry_owner_id_id" to table: "audit_entries"
CREATE INDEX `auditentry_owner_id_id` ON `audit_entries` (`owner_id`, `id`);
-- create "daily_totals" table
CREATE TABLE `daily_totals` (
  `id` integer NOT NULL,
  `slot` integer NOT NULL,
  `total` integer NOT NULL,
  PRIMARY KEY (`id`)
);
-- create "visits" table
CREATE TABLE `visits` (
  `id` integer NOT NULL,
  `slot` integer NOT NULL,
  `day` integer NOT NULL,
  PRIMARY KEY (`id`)
);
-- create index "visit_day" to table: "visits"
CREATE INDEX `visit_day` ON `visits` (`day`);

-- +goose Down
-- reverse: create index "visit_day" to table: "visits"
DROP INDEX `visit_day`;
-- reverse: create "visits" table
DROP TABLE `visits`;
-- reverse: create "daily_totals" table
DROP TABLE `daily_totals`;
-- reverse: create index "auditentry_owner_id_id" to table: "audit_entries"
DROP INDEX `auditentry_owner_id_id`;
-- reverse: create index "auditentry_by_key_id" to table: "audit_entries"
DROP INDEX `auditentry_by_key_id`;
-- reverse: create index "auditentry_subject_id_id" to table: "audit_entries"
DROP INDEX `auditentry_subject_id_id`;
-- reverse: create "audit_entries" table
DROP TABLE `audit_entries`;
-- reverse: create index "user_state" to table: "users"
DROP INDEX `user_state`;
-- reverse: create index "report_erase_at" to table: "reports"
DROP INDEX `report_erase_at`;
-- reverse: create index "report_subject_id_resolved_id_slot" to table: "reports"
DROP INDEX `report_subject_id_resolved_id_slot`;
-- reverse: add column "last_error" to table: "webhooks"
ALTER TABLE `webhooks` DROP COLUMN `last_error`;
-- reverse: add column "suspended_until" to table: "users"
ALTER TABLE `users` DROP COLUMN `suspended_until`;
-- reverse: add column "suspension_reason" to table: "users"
ALTER TABLE `users` DROP COLUMN `suspension_reason`;
-- reverse: add column "erase_at" to table: "reports"
ALTER TABLE `reports` DROP COLUMN `erase_at`;
-- reverse: add column "resolved_at" to table: "reports"
ALTER TABLE `reports` DROP COLUMN `resolved_at`;
-- reverse: add column "resolved_by" to table: "reports"
ALTER TABLE `reports` DROP COLUMN `resolved_by`;
-- reverse: add column "name_key" to table: "communities"
ALTER TABLE `communities` DROP COLUMN `name_key`;
-- reverse: add column "last_used_at" to table: "api_keys"
ALTER TABLE `api_keys` DROP COLUMN `last_used_at`;
