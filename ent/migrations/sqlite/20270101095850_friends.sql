-- +goose Up
-- create "audience_lists" table
CREATE TABLE `audience_lists` (
  `id` integer NOT NULL,
  `slot` integer NOT NULL,
  `owner_id` integer NOT NULL,
  `name` text NOT NULL,
  `members` blob NULL,
  `deleted` bool NOT NULL,
  PRIMARY KEY (`id`)
);
-- create index "audiencelist_owner_id_deleted_id" to table: "audience_lists"
CREATE INDEX `audiencelist_owner_id_deleted_id` ON `audience_lists` (`owner_id`, `deleted`, `id`);
-- create "contact_lookups" table
CREATE TABLE `contact_lookups` (
  `id` integer NOT NULL,
  `slot` integer NOT NULL,
  `owner_id` integer NOT NULL,
  `numbers` integer NOT NULL,
  PRIMARY KEY (`id`)
);
-- create index "contactlookup_owner_id_id" to table: "contact_lookups"
CREATE INDEX `contactlookup_owner_id_id` ON `contact_lookups` (`owner_id`, `id`);
-- create "friend_requests" table
CREATE TABLE `friend_requests` (
  `slot` integer NOT NULL,
  `sender_id` integer NOT NULL,
  `made_at` integer NOT NULL,
  `greeting` text NOT NULL,
  `declined` bool NOT NULL,
  `low_mark` integer NOT NULL,
  `high_mark` integer NOT NULL,
  `low_id` integer NOT NULL,
  `high_id` integer NOT NULL,
  PRIMARY KEY (`low_id`, `high_id`)
) WITHOUT ROWID;
-- create "received_requests" table
CREATE TABLE `received_requests` (
  `id` integer NOT NULL,
  `slot` integer NOT NULL,
  `owner_id` integer NOT NULL,
  `made_at` integer NOT NULL,
  `sender_id` integer NOT NULL,
  PRIMARY KEY (`id`)
);
-- create index "receivedrequest_owner_id_made_at" to table: "received_requests"
CREATE UNIQUE INDEX `receivedrequest_owner_id_made_at` ON `received_requests` (`owner_id`, `made_at`);
-- create "remarks" table
CREATE TABLE `remarks` (
  `slot` integer NOT NULL,
  `text` text NOT NULL,
  `search_key` blob NOT NULL,
  `owner_id` integer NOT NULL,
  `other_id` integer NOT NULL,
  PRIMARY KEY (`owner_id`, `other_id`)
) WITHOUT ROWID;
-- create index "remark_other_id" to table: "remarks"
CREATE INDEX `remark_other_id` ON `remarks` (`other_id`);

-- +goose Down
-- reverse: create index "remark_other_id" to table: "remarks"
DROP INDEX `remark_other_id`;
-- reverse: create "remarks" table
DROP TABLE `remarks`;
-- reverse: create index "receivedrequest_owner_id_made_at" to table: "received_requests"
DROP INDEX `receivedrequest_owner_id_made_at`;
-- reverse: create "received_requests" table
DROP TABLE `received_requests`;
-- reverse: create "friend_requests" table
DROP TABLE `friend_requests`;
-- reverse: create index "contactlookup_owner_id_id" to table: "contact_lookups"
DROP INDEX `contactlookup_owner_id_id`;
-- reverse: create "contact_lookups" table
DROP TABLE `contact_lookups`;
-- reverse: create index "audiencelist_owner_id_deleted_id" to table: "audience_lists"
DROP INDEX `audiencelist_owner_id_deleted_id`;
-- reverse: create "audience_lists" table
DROP TABLE `audience_lists`;
