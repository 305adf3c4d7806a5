-- +goose Up
-- create "claims" table
CREATE TABLE IF NOT EXISTS `claims` (
  `id` varchar(64) NOT NULL,
  `slot` tinyint unsigned NOT NULL,
  `user_id` bigint NOT NULL,
  `version` bigint NOT NULL,
  PRIMARY KEY (`id`),
  INDEX `claim_user_id` (`user_id`)
) CHARSET utf8mb4 COLLATE utf8mb4_bin;
-- create "clicks" table
CREATE TABLE IF NOT EXISTS `clicks` (
  `id` bigint NOT NULL,
  `slot` tinyint unsigned NOT NULL,
  `link_id` bigint NOT NULL,
  `dimension` varchar(16) NOT NULL,
  `bucket` varchar(16) NOT NULL,
  `clicks` bigint NOT NULL DEFAULT 0,
  PRIMARY KEY (`id`),
  UNIQUE INDEX `click_link_id_dimension_bucket` (`link_id`, `dimension`, `bucket`)
) CHARSET utf8mb4 COLLATE utf8mb4_bin;
-- create "comments" table
CREATE TABLE IF NOT EXISTS `comments` (
  `id` bigint NOT NULL,
  `slot` tinyint unsigned NOT NULL,
  `post_id` bigint NOT NULL,
  `author_id` bigint NOT NULL,
  `reply_to_id` bigint NOT NULL,
  `answered_id` bigint NOT NULL DEFAULT 0,
  `text` text NOT NULL,
  `entities` mediumblob NULL,
  `media` mediumblob NULL,
  `deleted` bool NOT NULL DEFAULT false,
  `like_count` bigint NOT NULL DEFAULT 0,
  PRIMARY KEY (`id`),
  INDEX `comment_post_id_deleted_id_slot` (`post_id`, `deleted`, `id`, `slot`),
  INDEX `comment_author_id_id` (`author_id`, `id`),
  INDEX `comment_reply_to_id` (`reply_to_id`),
  INDEX `comment_author_id_post_id_answered_id_deleted_slot` (`author_id`, `post_id`, `answered_id`, `deleted`, `slot`)
) CHARSET utf8mb4 COLLATE utf8mb4_bin;
-- create "conversations" table
CREATE TABLE IF NOT EXISTS `conversations` (
  `id` bigint NOT NULL,
  `slot` tinyint unsigned NOT NULL,
  `owner_id` bigint NOT NULL,
  `title` text NULL,
  `low_id` bigint NOT NULL,
  `high_id` bigint NOT NULL,
  `member_count` bigint NOT NULL DEFAULT 0,
  `last_seq` bigint NOT NULL DEFAULT 0,
  `last_recall` bigint NOT NULL DEFAULT 0,
  `last_message_id` bigint NOT NULL,
  `updated_at` bigint NOT NULL,
  PRIMARY KEY (`id`),
  UNIQUE INDEX `conversation_low_id_high_id` (`low_id`, `high_id`)
) CHARSET utf8mb4 COLLATE utf8mb4_bin;
-- create "discards" table
CREATE TABLE IF NOT EXISTS `discards` (
  `id` bigint NOT NULL,
  `slot` tinyint unsigned NOT NULL,
  `owner_id` bigint NOT NULL,
  `discarded_at` bigint NOT NULL,
  PRIMARY KEY (`id`),
  INDEX `discard_owner_id_discarded_at` (`owner_id`, `discarded_at`),
  INDEX `discard_discarded_at` (`discarded_at`)
) CHARSET utf8mb4 COLLATE utf8mb4_bin;
-- create "erasures" table
CREATE TABLE IF NOT EXISTS `erasures` (
  `id` bigint NOT NULL,
  `slot` tinyint unsigned NOT NULL,
  `due_at` bigint NOT NULL,
  PRIMARY KEY (`id`)
) CHARSET utf8mb4 COLLATE utf8mb4_bin;
-- create "errands" table
CREATE TABLE IF NOT EXISTS `errands` (
  `id` bigint NOT NULL,
  `slot` tinyint unsigned NOT NULL,
  `cache_change` mediumblob NOT NULL,
  PRIMARY KEY (`id`)
) CHARSET utf8mb4 COLLATE utf8mb4_bin;
-- create "events" table
CREATE TABLE IF NOT EXISTS `events` (
  `id` bigint NOT NULL,
  `slot` tinyint unsigned NOT NULL,
  `topic` varchar(64) NOT NULL,
  `payload` mediumblob NULL,
  `cache_change` mediumblob NULL,
  `due_at` bigint NOT NULL,
  `attempts` bigint NOT NULL DEFAULT 0,
  `parked` bool NOT NULL DEFAULT false,
  `last_error` text NULL,
  PRIMARY KEY (`id`),
  INDEX `event_parked_due_at` (`parked`, `due_at`)
) CHARSET utf8mb4 COLLATE utf8mb4_bin;
-- create "favorites" table
CREATE TABLE IF NOT EXISTS `favorites` (
  `id` bigint NOT NULL,
  `slot` tinyint unsigned NOT NULL,
  `owner_id` bigint NOT NULL,
  `type_key` bigint NOT NULL,
  `item_key` bigint NOT NULL,
  `item_type` text NOT NULL,
  `item_id` text NOT NULL,
  `details` text NULL,
  PRIMARY KEY (`id`),
  UNIQUE INDEX `favorite_owner_id_item_key_slot` (`owner_id`, `item_key`, `slot`),
  INDEX `favorite_owner_id_id_slot` (`owner_id`, `id`, `slot`),
  INDEX `favorite_owner_id_type_key_id_slot` (`owner_id`, `type_key`, `id`, `slot`)
) CHARSET utf8mb4 COLLATE utf8mb4_bin;
-- create "identities" table
CREATE TABLE IF NOT EXISTS `identities` (
  `id` bigint NOT NULL,
  `slot` tinyint unsigned NOT NULL,
  `user_id` bigint NOT NULL,
  `subject_hash` varbinary(32) NOT NULL,
  `ended_at` bigint NOT NULL DEFAULT 0,
  PRIMARY KEY (`id`),
  INDEX `identity_user_id` (`user_id`)
) CHARSET utf8mb4 COLLATE utf8mb4_bin;
-- create "import_keys" table
CREATE TABLE IF NOT EXISTS `import_keys` (
  `id` bigint NOT NULL,
  `slot` tinyint unsigned NOT NULL,
  `digest` varchar(64) NOT NULL,
  PRIMARY KEY (`id`),
  UNIQUE INDEX `importkey_digest` (`digest`)
) CHARSET utf8mb4 COLLATE utf8mb4_bin;
-- create "likes" table
CREATE TABLE IF NOT EXISTS `likes` (
  `slot` tinyint unsigned NOT NULL,
  `liked_at` bigint NOT NULL,
  `subject_id` bigint NOT NULL,
  `user_id` bigint NOT NULL,
  PRIMARY KEY (`subject_id`, `user_id`),
  INDEX `like_subject_id_liked_at_slot` (`subject_id`, `liked_at`, `slot`),
  INDEX `like_user_id_subject_id` (`user_id`, `subject_id`)
) CHARSET utf8mb4 COLLATE utf8mb4_bin;
-- create "logins" table
CREATE TABLE IF NOT EXISTS `logins` (
  `id` bigint NOT NULL,
  `slot` tinyint unsigned NOT NULL,
  `user_id` bigint NOT NULL,
  `token_hash` varbinary(32) NOT NULL,
  `user_agent` varchar(255) NOT NULL,
  `last_seen_at` bigint NOT NULL,
  PRIMARY KEY (`id`),
  INDEX `login_user_id` (`user_id`),
  INDEX `login_last_seen_at` (`last_seen_at`)
) CHARSET utf8mb4 COLLATE utf8mb4_bin;
-- create "members" table
CREATE TABLE IF NOT EXISTS `members` (
  `id` bigint NOT NULL,
  `slot` tinyint unsigned NOT NULL,
  `conversation_id` bigint NOT NULL,
  `user_id` bigint NOT NULL,
  `peer_id` bigint NOT NULL,
  `first_seq` bigint NOT NULL DEFAULT 0,
  `read_seq` bigint NOT NULL DEFAULT 0,
  `delivered_seq` bigint NOT NULL DEFAULT 0,
  `peer_read_seq` bigint NOT NULL DEFAULT 0,
  `peer_delivered_seq` bigint NOT NULL DEFAULT 0,
  PRIMARY KEY (`id`),
  UNIQUE INDEX `member_conversation_id_user_id` (`conversation_id`, `user_id`),
  INDEX `member_conversation_id_id` (`conversation_id`, `id`),
  INDEX `member_user_id_peer_id_conversation_id_slot` (`user_id`, `peer_id`, `conversation_id`, `slot`)
) CHARSET utf8mb4 COLLATE utf8mb4_bin;
-- create "messages" table
CREATE TABLE IF NOT EXISTS `messages` (
  `id` bigint NOT NULL,
  `slot` tinyint unsigned NOT NULL,
  `conversation_id` bigint NOT NULL,
  `seq` bigint NOT NULL,
  `sender_id` bigint NOT NULL,
  `text` mediumtext NOT NULL,
  `media` mediumblob NULL,
  `packet_id` bigint NOT NULL,
  `idempotency_key` text NOT NULL,
  `recall_seq` bigint NOT NULL,
  PRIMARY KEY (`id`),
  UNIQUE INDEX `message_conversation_id_seq` (`conversation_id`, `seq`),
  INDEX `message_conversation_id_recall_seq` (`conversation_id`, `recall_seq`),
  INDEX `message_sender_id_id` (`sender_id`, `id`)
) CHARSET utf8mb4 COLLATE utf8mb4_bin;
-- create "node_leases" table
CREATE TABLE IF NOT EXISTS `node_leases` (
  `id` bigint NOT NULL,
  `slot` tinyint unsigned NOT NULL,
  `expires_at` bigint NOT NULL,
  PRIMARY KEY (`id`)
) CHARSET utf8mb4 COLLATE utf8mb4_bin;
-- create "notifications" table
CREATE TABLE IF NOT EXISTS `notifications` (
  `id` bigint NOT NULL,
  `slot` tinyint unsigned NOT NULL,
  `recipient_id` bigint NOT NULL,
  `seq` bigint NOT NULL,
  `kind` varchar(32) NOT NULL,
  `actor_id` bigint NOT NULL,
  `post_id` bigint NOT NULL,
  `comment_id` bigint NOT NULL,
  `is_read` bool NOT NULL DEFAULT false,
  PRIMARY KEY (`id`),
  UNIQUE INDEX `notification_recipient_id_seq` (`recipient_id`, `seq`),
  INDEX `notification_recipient_id_is_read_seq` (`recipient_id`, `is_read`, `seq`),
  UNIQUE INDEX `notification_cause` (`actor_id`, `recipient_id`, `kind`, `post_id`, `comment_id`)
) CHARSET utf8mb4 COLLATE utf8mb4_bin;
-- create "packets" table
CREATE TABLE IF NOT EXISTS `packets` (
  `id` bigint NOT NULL,
  `slot` tinyint unsigned NOT NULL,
  `transfer_id` bigint NOT NULL,
  `sender_id` bigint NOT NULL,
  `conversation_id` bigint NOT NULL,
  `message_id` bigint NOT NULL,
  `total` bigint NOT NULL,
  `in_group` bool NOT NULL,
  `shares` blob NOT NULL,
  `taken` bigint NOT NULL DEFAULT 0,
  `expires_at` bigint NOT NULL,
  `rejection` varchar(32) NOT NULL,
  `closed` bool NOT NULL,
  `settled` bool NOT NULL DEFAULT false,
  PRIMARY KEY (`id`),
  UNIQUE INDEX `packet_transfer_id` (`transfer_id`),
  INDEX `packet_settled_expires_at` (`settled`, `expires_at`)
) CHARSET utf8mb4 COLLATE utf8mb4_bin;
-- create "packet_claims" table
CREATE TABLE IF NOT EXISTS `packet_claims` (
  `id` bigint NOT NULL,
  `slot` tinyint unsigned NOT NULL,
  `packet_id` bigint NOT NULL,
  `user_id` bigint NOT NULL,
  `place` bigint NOT NULL,
  `amount` bigint NOT NULL,
  `credited` bool NOT NULL,
  PRIMARY KEY (`id`),
  UNIQUE INDEX `packetclaim_packet_id_user_id` (`packet_id`, `user_id`),
  UNIQUE INDEX `packetclaim_packet_id_place` (`packet_id`, `place`),
  INDEX `packetclaim_credited` (`credited`)
) CHARSET utf8mb4 COLLATE utf8mb4_bin;
-- create "pairs" table
CREATE TABLE IF NOT EXISTS `pairs` (
  `slot` tinyint unsigned NOT NULL,
  `version` bigint NOT NULL,
  `low_acts` smallint unsigned NOT NULL,
  `high_acts` smallint unsigned NOT NULL,
  `low_followed_at` bigint NOT NULL,
  `high_followed_at` bigint NOT NULL,
  `low_id` bigint NOT NULL,
  `high_id` bigint NOT NULL,
  PRIMARY KEY (`low_id`, `high_id`)
) CHARSET utf8mb4 COLLATE utf8mb4_bin;
-- create "phone_codes" table
CREATE TABLE IF NOT EXISTS `phone_codes` (
  `id` varchar(64) NOT NULL,
  `slot` tinyint unsigned NOT NULL,
  `code_hash` varchar(64) NOT NULL,
  `tries_left` bigint NOT NULL,
  `expires_at` bigint NOT NULL,
  `sends` blob NULL,
  PRIMARY KEY (`id`),
  INDEX `phonecode_expires_at` (`expires_at`)
) CHARSET utf8mb4 COLLATE utf8mb4_bin;
-- create "placements" table
CREATE TABLE IF NOT EXISTS `placements` (
  `id` bigint NOT NULL,
  `slot` tinyint unsigned NOT NULL,
  `deployment` varchar(255) NOT NULL,
  `position` bigint NOT NULL,
  `shards` bigint NOT NULL,
  `sealed` bool NOT NULL DEFAULT false,
  `secret` blob NOT NULL,
  `cache_epoch` bigint NOT NULL DEFAULT 0,
  `heartbeat_at` bigint NOT NULL DEFAULT 0,
  `copy_progress` text NULL,
  PRIMARY KEY (`id`)
) CHARSET utf8mb4 COLLATE utf8mb4_bin;
-- create "posts" table
CREATE TABLE IF NOT EXISTS `posts` (
  `id` bigint NOT NULL,
  `slot` tinyint unsigned NOT NULL,
  `author_id` bigint NOT NULL,
  `text` mediumtext NOT NULL,
  `entities` mediumblob NULL,
  `media` mediumblob NULL,
  `topics` mediumblob NULL,
  `area` text NULL,
  `original_id` bigint NOT NULL DEFAULT 0,
  `original_author_id` bigint NOT NULL DEFAULT 0,
  `audience` varchar(32) NOT NULL,
  `listed` blob NULL,
  `interaction_visibility` varchar(32) NOT NULL DEFAULT 'EVERYONE',
  `interaction_policy` varchar(32) NOT NULL DEFAULT 'EVERYONE',
  `edited_at` bigint NOT NULL DEFAULT 0,
  `deleted_at` bigint NOT NULL DEFAULT 0,
  `like_count` bigint NOT NULL DEFAULT 0,
  `comment_count` bigint NOT NULL DEFAULT 0,
  `repost_count` bigint NOT NULL DEFAULT 0,
  `revision` bigint NOT NULL DEFAULT 0,
  PRIMARY KEY (`id`),
  INDEX `post_author_id_id_slot` (`author_id`, `id`, `slot`),
  INDEX `post_audience_id_author_id` (`audience`, `id`, `author_id`)
) CHARSET utf8mb4 COLLATE utf8mb4_bin;
-- create "pulled_authors" table
CREATE TABLE IF NOT EXISTS `pulled_authors` (
  `id` bigint NOT NULL,
  `slot` tinyint unsigned NOT NULL,
  `expires_at` bigint NOT NULL,
  PRIMARY KEY (`id`)
) CHARSET utf8mb4 COLLATE utf8mb4_bin;
-- create "receipts" table
CREATE TABLE IF NOT EXISTS `receipts` (
  `id` varchar(64) NOT NULL,
  `slot` tinyint unsigned NOT NULL,
  `input_hash` varchar(64) NOT NULL,
  `result_id` bigint NOT NULL,
  PRIMARY KEY (`id`),
  INDEX `receipt_result_id` (`result_id`)
) CHARSET utf8mb4 COLLATE utf8mb4_bin;
-- create "relations" table
CREATE TABLE IF NOT EXISTS `relations` (
  `slot` tinyint unsigned NOT NULL,
  `version` bigint NOT NULL,
  `standing` smallint unsigned NOT NULL,
  `following_at` bigint NOT NULL,
  `follower_at` bigint NOT NULL,
  `friend_at` bigint NOT NULL,
  `requester_at` bigint NOT NULL,
  `blocking_at` bigint NOT NULL,
  `muting_at` bigint NOT NULL,
  `hiding_at` bigint NOT NULL,
  `owner_id` bigint NOT NULL,
  `other_id` bigint NOT NULL,
  PRIMARY KEY (`owner_id`, `other_id`),
  INDEX `relation_owner_id_standing_slot` (`owner_id`, `standing`, `slot`),
  INDEX `relation_owner_id_following_at_slot` (`owner_id`, `following_at`, `slot`),
  INDEX `relation_owner_id_follower_at_slot` (`owner_id`, `follower_at`, `slot`),
  INDEX `relation_owner_id_friend_at_slot` (`owner_id`, `friend_at`, `slot`),
  INDEX `relation_owner_id_requester_at_slot` (`owner_id`, `requester_at`, `slot`)
) CHARSET utf8mb4 COLLATE utf8mb4_bin;
-- create "relation_changes" table
CREATE TABLE IF NOT EXISTS `relation_changes` (
  `id` bigint NOT NULL,
  `slot` tinyint unsigned NOT NULL,
  `owner_id` bigint NOT NULL,
  `seq` bigint NOT NULL,
  `other_id` bigint NOT NULL,
  `list` varchar(16) NOT NULL,
  `joined` bool NOT NULL,
  PRIMARY KEY (`id`),
  UNIQUE INDEX `relationchange_owner_id_seq` (`owner_id`, `seq`)
) CHARSET utf8mb4 COLLATE utf8mb4_bin;
-- create "releases" table
CREATE TABLE IF NOT EXISTS `releases` (
  `id` bigint NOT NULL,
  `slot` tinyint unsigned NOT NULL,
  `upload_id` bigint NOT NULL,
  `due_at` bigint NOT NULL,
  PRIMARY KEY (`id`),
  INDEX `release_due_at` (`due_at`)
) CHARSET utf8mb4 COLLATE utf8mb4_bin;
-- create "reports" table
CREATE TABLE IF NOT EXISTS `reports` (
  `id` bigint NOT NULL,
  `slot` tinyint unsigned NOT NULL,
  `reporter_id` bigint NOT NULL,
  `author_id` bigint NOT NULL,
  `subject_id` bigint NOT NULL,
  `subject_kind` varchar(32) NOT NULL,
  `text` mediumtext NOT NULL,
  `media` mediumblob NULL,
  `reason` text NOT NULL,
  `resolved` bool NOT NULL DEFAULT false,
  `action` varchar(32) NOT NULL DEFAULT '',
  `round` bigint NOT NULL DEFAULT 0,
  PRIMARY KEY (`id`),
  UNIQUE INDEX `report_reporter_id_subject_id_round` (`reporter_id`, `subject_id`, `round`),
  INDEX `report_resolved_id` (`resolved`, `id`),
  INDEX `report_author_id` (`author_id`)
) CHARSET utf8mb4 COLLATE utf8mb4_bin;
-- create "reposts" table
CREATE TABLE IF NOT EXISTS `reposts` (
  `id` bigint NOT NULL,
  `slot` tinyint unsigned NOT NULL,
  `original_id` bigint NOT NULL,
  `post_id` bigint NOT NULL,
  PRIMARY KEY (`id`),
  UNIQUE INDEX `repost_original_id_post_id` (`original_id`, `post_id`)
) CHARSET utf8mb4 COLLATE utf8mb4_bin;
-- create "shares" table
CREATE TABLE IF NOT EXISTS `shares` (
  `id` bigint NOT NULL,
  `slot` tinyint unsigned NOT NULL,
  `author_id` bigint NOT NULL,
  `original_id` bigint NOT NULL,
  PRIMARY KEY (`id`),
  UNIQUE INDEX `share_author_id_original_id` (`author_id`, `original_id`)
) CHARSET utf8mb4 COLLATE utf8mb4_bin;
-- create "short_links" table
CREATE TABLE IF NOT EXISTS `short_links` (
  `id` bigint NOT NULL,
  `slot` tinyint unsigned NOT NULL,
  `owner_id` bigint NOT NULL,
  `target` text NOT NULL,
  `expires_at` bigint NOT NULL DEFAULT 0,
  PRIMARY KEY (`id`),
  INDEX `shortlink_owner_id_id` (`owner_id`, `id`)
) CHARSET utf8mb4 COLLATE utf8mb4_bin;
-- create "tags" table
CREATE TABLE IF NOT EXISTS `tags` (
  `id` bigint NOT NULL,
  `slot` tinyint unsigned NOT NULL,
  `topic_key` bigint NOT NULL,
  `post_id` bigint NOT NULL,
  PRIMARY KEY (`id`),
  UNIQUE INDEX `tag_topic_key_post_id` (`topic_key`, `post_id`),
  INDEX `tag_post_id` (`post_id`)
) CHARSET utf8mb4 COLLATE utf8mb4_bin;
-- create "transfers" table
CREATE TABLE IF NOT EXISTS `transfers` (
  `id` bigint NOT NULL,
  `slot` tinyint unsigned NOT NULL,
  `sender_id` bigint NOT NULL,
  `conversation_id` bigint NOT NULL,
  `total` bigint NOT NULL,
  `request` blob NULL,
  `arrived` bool NOT NULL DEFAULT false,
  PRIMARY KEY (`id`),
  INDEX `transfer_arrived` (`arrived`)
) CHARSET utf8mb4 COLLATE utf8mb4_bin;
-- create "uploads" table
CREATE TABLE IF NOT EXISTS `uploads` (
  `id` bigint NOT NULL,
  `slot` tinyint unsigned NOT NULL,
  `owner_id` bigint NOT NULL,
  `ticket_size` bigint NOT NULL DEFAULT 0,
  `description` blob NULL,
  `claim` varchar(64) NOT NULL DEFAULT '',
  `claimed_until` bigint NOT NULL DEFAULT 0,
  `carrier_kind` varchar(32) NOT NULL DEFAULT '',
  `carrier_id` bigint NOT NULL,
  `released` bool NOT NULL DEFAULT false,
  `due_at` bigint NOT NULL,
  `kept_until` bigint NOT NULL DEFAULT 0,
  PRIMARY KEY (`id`),
  INDEX `upload_owner_id_id` (`owner_id`, `id`),
  INDEX `upload_due_at` (`due_at`)
) CHARSET utf8mb4 COLLATE utf8mb4_bin;
-- create "users" table
CREATE TABLE IF NOT EXISTS `users` (
  `id` bigint NOT NULL,
  `slot` tinyint unsigned NOT NULL,
  `handle` text NOT NULL,
  `claim_version` bigint NOT NULL DEFAULT 0,
  `display_name` text NULL,
  `bio` text NULL,
  `gender` text NULL,
  `area` text NULL,
  `birth_year` bigint NULL,
  `phone` text NULL,
  `avatar_id` bigint NOT NULL DEFAULT 0,
  `password_hash` varchar(255) NOT NULL DEFAULT '',
  `login_epoch` bigint NOT NULL DEFAULT 0,
  `state` tinyint unsigned NOT NULL DEFAULT 0,
  `is_admin` bool NOT NULL DEFAULT false,
  `is_private` bool NOT NULL DEFAULT false,
  `findable_by_phone` bool NOT NULL DEFAULT false,
  `history_window` varchar(32) NOT NULL DEFAULT 'ALL',
  `handle_key` blob NULL,
  `name_key` blob NULL,
  `relation_seq` bigint NOT NULL DEFAULT 0,
  `follower_count` bigint NOT NULL DEFAULT 0,
  `following_count` bigint NOT NULL DEFAULT 0,
  `notification_seq` bigint NOT NULL DEFAULT 0,
  PRIMARY KEY (`id`),
  INDEX `user_handle_key` (`handle_key` (64)),
  INDEX `user_name_key` (`name_key` (64))
) CHARSET utf8mb4 COLLATE utf8mb4_bin;
-- create "wallets" table
CREATE TABLE IF NOT EXISTS `wallets` (
  `id` bigint NOT NULL,
  `slot` tinyint unsigned NOT NULL,
  `balance` bigint NOT NULL,
  PRIMARY KEY (`id`)
) CHARSET utf8mb4 COLLATE utf8mb4_bin;
-- create "wallet_entries" table
CREATE TABLE IF NOT EXISTS `wallet_entries` (
  `id` bigint NOT NULL,
  `slot` tinyint unsigned NOT NULL,
  `owner_id` bigint NOT NULL,
  `kind` varchar(32) NOT NULL,
  `cause_id` bigint NOT NULL,
  `amount` bigint NOT NULL,
  PRIMARY KEY (`id`),
  UNIQUE INDEX `walletentry_cause_id` (`cause_id`),
  INDEX `walletentry_owner_id_id` (`owner_id`, `id`)
) CHARSET utf8mb4 COLLATE utf8mb4_bin;
-- create "webhooks" table
CREATE TABLE IF NOT EXISTS `webhooks` (
  `id` bigint NOT NULL,
  `slot` tinyint unsigned NOT NULL,
  `kind` varchar(64) NOT NULL,
  `payload` blob NOT NULL,
  `due_at` bigint NOT NULL,
  `attempts` bigint NOT NULL DEFAULT 0,
  PRIMARY KEY (`id`),
  INDEX `webhook_due_at` (`due_at`)
) CHARSET utf8mb4 COLLATE utf8mb4_bin;

-- +goose Down
-- reverse: create "webhooks" table
DROP TABLE `webhooks`;
-- reverse: create "wallet_entries" table
DROP TABLE `wallet_entries`;
-- reverse: create "wallets" table
DROP TABLE `wallets`;
-- reverse: create "users" table
DROP TABLE `users`;
-- reverse: create "uploads" table
DROP TABLE `uploads`;
-- reverse: create "transfers" table
DROP TABLE `transfers`;
-- reverse: create "tags" table
DROP TABLE `tags`;
-- reverse: create "short_links" table
DROP TABLE `short_links`;
-- reverse: create "shares" table
DROP TABLE `shares`;
-- reverse: create "reposts" table
DROP TABLE `reposts`;
-- reverse: create "reports" table
DROP TABLE `reports`;
-- reverse: create "releases" table
DROP TABLE `releases`;
-- reverse: create "relation_changes" table
DROP TABLE `relation_changes`;
-- reverse: create "relations" table
DROP TABLE `relations`;
-- reverse: create "receipts" table
DROP TABLE `receipts`;
-- reverse: create "pulled_authors" table
DROP TABLE `pulled_authors`;
-- reverse: create "posts" table
DROP TABLE `posts`;
-- reverse: create "placements" table
DROP TABLE `placements`;
-- reverse: create "phone_codes" table
DROP TABLE `phone_codes`;
-- reverse: create "pairs" table
DROP TABLE `pairs`;
-- reverse: create "packet_claims" table
DROP TABLE `packet_claims`;
-- reverse: create "packets" table
DROP TABLE `packets`;
-- reverse: create "notifications" table
DROP TABLE `notifications`;
-- reverse: create "node_leases" table
DROP TABLE `node_leases`;
-- reverse: create "messages" table
DROP TABLE `messages`;
-- reverse: create "members" table
DROP TABLE `members`;
-- reverse: create "logins" table
DROP TABLE `logins`;
-- reverse: create "likes" table
DROP TABLE `likes`;
-- reverse: create "import_keys" table
DROP TABLE `import_keys`;
-- reverse: create "identities" table
DROP TABLE `identities`;
-- reverse: create "favorites" table
DROP TABLE `favorites`;
-- reverse: create "events" table
DROP TABLE `events`;
-- reverse: create "errands" table
DROP TABLE `errands`;
-- reverse: create "erasures" table
DROP TABLE `erasures`;
-- reverse: create "discards" table
DROP TABLE `discards`;
-- reverse: create "conversations" table
DROP TABLE `conversations`;
-- reverse: create "comments" table
DROP TABLE `comments`;
-- reverse: create "clicks" table
DROP TABLE `clicks`;
-- reverse: create "claims" table
DROP TABLE `claims`;
