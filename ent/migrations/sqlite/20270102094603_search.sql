-- +goose Up
-- The columns are added in place, which is quicker than a copy of the table.
ALTER TABLE `tags` ADD COLUMN `name` blob NULL;
ALTER TABLE `tags` ADD COLUMN `author_id` integer NOT NULL DEFAULT (0);
-- create index "tag_name_post_id" to table: "tags"
CREATE INDEX `tag_name_post_id` ON `tags` (`name`, `post_id`);
-- create "backfills" table
CREATE TABLE `backfills` (
  `id` text NOT NULL,
  `slot` integer NOT NULL,
  `target` text NOT NULL,
  `below` integer NOT NULL,
  `done` integer NOT NULL DEFAULT (0),
  PRIMARY KEY (`id`)
);
-- create "name_keys" table
CREATE TABLE `name_keys` (
  `id` integer NOT NULL,
  `slot` integer NOT NULL,
  `user_id` integer NOT NULL,
  `name` blob NOT NULL,
  PRIMARY KEY (`id`)
);
-- create index "namekey_name_user_id" to table: "name_keys"
CREATE INDEX `namekey_name_user_id` ON `name_keys` (`name`, `user_id`);
-- create index "namekey_user_id_name" to table: "name_keys"
CREATE UNIQUE INDEX `namekey_user_id_name` ON `name_keys` (`user_id`, `name`);
-- create "search_documents" table
CREATE TABLE `search_documents` (
  `id` integer NOT NULL,
  `slot` integer NOT NULL,
  `reader` text NOT NULL,
  `terms` text NOT NULL,
  PRIMARY KEY (`id`)
);
-- create "search_tasks" table
CREATE TABLE `search_tasks` (
  `id` integer NOT NULL,
  `slot` integer NOT NULL,
  `post_id` integer NOT NULL,
  PRIMARY KEY (`id`)
);
-- The full-text index of search_documents. With secure-delete, a deleted document's entries are removed at once.
CREATE VIRTUAL TABLE `search_index` USING fts5(`terms`, content = 'search_documents', content_rowid = 'id', tokenize = 'ascii', columnsize = 0);
INSERT INTO `search_index` (`search_index`, `rank`) VALUES ('secure-delete', 1);
-- +goose StatementBegin
CREATE TRIGGER `search_documents_insert` AFTER INSERT ON `search_documents` BEGIN
  INSERT INTO `search_index` (`rowid`, `terms`) VALUES (new.`id`, new.`terms`);
END;
CREATE TRIGGER `search_documents_update` AFTER UPDATE ON `search_documents` WHEN old.`terms` <> new.`terms` BEGIN
  INSERT INTO `search_index` (`search_index`, `rowid`, `terms`) VALUES ('delete', old.`id`, old.`terms`);
  INSERT INTO `search_index` (`rowid`, `terms`) VALUES (new.`id`, new.`terms`);
END;
CREATE TRIGGER `search_documents_delete` AFTER DELETE ON `search_documents` BEGIN
  INSERT INTO `search_index` (`search_index`, `rowid`, `terms`) VALUES ('delete', old.`id`, old.`terms`);
END;
-- +goose StatementEnd

-- +goose Down
DROP TABLE `search_index`;
DROP TABLE `search_tasks`;
DROP TABLE `search_documents`;
DROP TABLE `name_keys`;
DROP TABLE `backfills`;
DROP INDEX `tag_name_post_id`;
ALTER TABLE `tags` DROP COLUMN `author_id`;
ALTER TABLE `tags` DROP COLUMN `name`;
