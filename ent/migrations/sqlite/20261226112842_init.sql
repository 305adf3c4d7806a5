-- +goose Up
-- create "claims" table
CREATE TABLE `claims` (
  `id` text NOT NULL,
  `slot` integer NOT NULL,
  `user_id` integer NOT NULL,
  `version` integer NOT NULL,
  PRIMARY KEY (`id`)
);
-- create index "claim_user_id" to table: "claims"
CREATE INDEX `claim_user_id` ON `claims` (`user_id`);
-- create "clicks" table
CREATE TABLE `clicks` (
  `id` integer NOT NULL,
  `slot` integer NOT NULL,
  `link_id` integer NOT NULL,
  `dimension` text NOT NULL,
  `bucket` text NOT NULL,
  `clicks` integer NOT NULL DEFAULT (0),
  PRIMARY KEY (`id`)
);
-- create index "click_link_id_dimension_bucket" to table: "clicks"
CREATE UNIQUE INDEX `click_link_id_dimension_bucket` ON `clicks` (`link_id`, `dimension`, `bucket`);
-- create "comments" table
CREATE TABLE `comments` (
  `id` integer NOT NULL,
  `slot` integer NOT NULL,
  `post_id` integer NOT NULL,
  `author_id` integer NOT NULL,
  `reply_to_id` integer NOT NULL,
  `answered_id` integer NOT NULL DEFAULT (0),
  `text` text NOT NULL,
  `entities` blob NULL,
  `media` blob NULL,
  `deleted` bool NOT NULL DEFAULT (false),
  `like_count` integer NOT NULL DEFAULT (0),
  PRIMARY KEY (`id`)
);
-- create index "comment_post_id_deleted_id_slot" to table: "comments"
CREATE INDEX `comment_post_id_deleted_id_slot` ON `comments` (`post_id`, `deleted`, `id`, `slot`);
-- create index "comment_author_id_id" to table: "comments"
CREATE INDEX `comment_author_id_id` ON `comments` (`author_id`, `id`);
-- create index "comment_reply_to_id" to table: "comments"
CREATE INDEX `comment_reply_to_id` ON `comments` (`reply_to_id`);
-- create index "comment_author_id_post_id_answered_id_deleted_slot" to table: "comments"
CREATE INDEX `comment_author_id_post_id_answered_id_deleted_slot` ON `comments` (`author_id`, `post_id`, `answered_id`, `deleted`, `slot`);
-- create "conversations" table
CREATE TABLE `conversations` (
  `id` integer NOT NULL,
  `slot` integer NOT NULL,
  `owner_id` integer NOT NULL,
  `title` text NULL,
  `low_id` integer NOT NULL,
  `high_id` integer NOT NULL,
  `member_count` integer NOT NULL DEFAULT (0),
  `last_seq` integer NOT NULL DEFAULT (0),
  `last_recall` integer NOT NULL DEFAULT (0),
  `last_message_id` integer NOT NULL,
  `updated_at` integer NOT NULL,
  PRIMARY KEY (`id`)
);
-- create index "conversation_low_id_high_id" to table: "conversations"
CREATE UNIQUE INDEX `conversation_low_id_high_id` ON `conversations` (`low_id`, `high_id`);
-- create "discards" table
CREATE TABLE `discards` (
  `id` integer NOT NULL,
  `slot` integer NOT NULL,
  `owner_id` integer NOT NULL,
  `discarded_at` integer NOT NULL,
  PRIMARY KEY (`id`)
);
-- create index "discard_owner_id_discarded_at" to table: "discards"
CREATE INDEX `discard_owner_id_discarded_at` ON `discards` (`owner_id`, `discarded_at`);
-- create index "discard_discarded_at" to table: "discards"
CREATE INDEX `discard_discarded_at` ON `discards` (`discarded_at`);
-- create "erasures" table
CREATE TABLE `erasures` (
  `id` integer NOT NULL,
  `slot` integer NOT NULL,
  `due_at` integer NOT NULL,
  PRIMARY KEY (`id`)
);
-- create "errands" table
CREATE TABLE `errands` (
  `id` integer NOT NULL,
  `slot` integer NOT NULL,
  `cache_change` blob NOT NULL,
  PRIMARY KEY (`id`)
);
-- create "events" table
CREATE TABLE `events` (
  `id` integer NOT NULL,
  `slot` integer NOT NULL,
  `topic` text NOT NULL,
  `payload` blob NULL,
  `cache_change` blob NULL,
  `due_at` integer NOT NULL,
  `attempts` integer NOT NULL DEFAULT (0),
  `parked` bool NOT NULL DEFAULT (false),
  `last_error` text NULL,
  PRIMARY KEY (`id`)
);
-- create index "event_parked_due_at" to table: "events"
CREATE INDEX `event_parked_due_at` ON `events` (`parked`, `due_at`);
-- create "favorites" table
CREATE TABLE `favorites` (
  `id` integer NOT NULL,
  `slot` integer NOT NULL,
  `owner_id` integer NOT NULL,
  `type_key` integer NOT NULL,
  `item_key` integer NOT NULL,
  `item_type` text NOT NULL,
  `item_id` text NOT NULL,
  `details` text NULL,
  PRIMARY KEY (`id`)
);
-- create index "favorite_owner_id_item_key_slot" to table: "favorites"
CREATE UNIQUE INDEX `favorite_owner_id_item_key_slot` ON `favorites` (`owner_id`, `item_key`, `slot`);
-- create index "favorite_owner_id_id_slot" to table: "favorites"
CREATE INDEX `favorite_owner_id_id_slot` ON `favorites` (`owner_id`, `id`, `slot`);
-- create index "favorite_owner_id_type_key_id_slot" to table: "favorites"
CREATE INDEX `favorite_owner_id_type_key_id_slot` ON `favorites` (`owner_id`, `type_key`, `id`, `slot`);
-- create "identities" table
CREATE TABLE `identities` (
  `id` integer NOT NULL,
  `slot` integer NOT NULL,
  `user_id` integer NOT NULL,
  `subject_hash` blob NOT NULL,
  `ended_at` integer NOT NULL DEFAULT (0),
  PRIMARY KEY (`id`)
);
-- create index "identity_user_id" to table: "identities"
CREATE INDEX `identity_user_id` ON `identities` (`user_id`);
-- create "import_keys" table
CREATE TABLE `import_keys` (
  `id` integer NOT NULL,
  `slot` integer NOT NULL,
  `digest` text NOT NULL,
  PRIMARY KEY (`id`)
);
-- create index "importkey_digest" to table: "import_keys"
CREATE UNIQUE INDEX `importkey_digest` ON `import_keys` (`digest`);
-- create "likes" table
CREATE TABLE `likes` (
  `slot` integer NOT NULL,
  `liked_at` integer NOT NULL,
  `subject_id` integer NOT NULL,
  `user_id` integer NOT NULL,
  PRIMARY KEY (`subject_id`, `user_id`)
) WITHOUT ROWID;
-- create index "like_subject_id_liked_at_slot" to table: "likes"
CREATE INDEX `like_subject_id_liked_at_slot` ON `likes` (`subject_id`, `liked_at`, `slot`);
-- create index "like_user_id_subject_id" to table: "likes"
CREATE INDEX `like_user_id_subject_id` ON `likes` (`user_id`, `subject_id`);
-- create "logins" table
CREATE TABLE `logins` (
  `id` integer NOT NULL,
  `slot` integer NOT NULL,
  `user_id` integer NOT NULL,
  `token_hash` blob NOT NULL,
  `user_agent` text NOT NULL,
  `last_seen_at` integer NOT NULL,
  PRIMARY KEY (`id`)
);
-- create index "login_user_id" to table: "logins"
CREATE INDEX `login_user_id` ON `logins` (`user_id`);
-- create index "login_last_seen_at" to table: "logins"
CREATE INDEX `login_last_seen_at` ON `logins` (`last_seen_at`);
-- create "members" table
CREATE TABLE `members` (
  `id` integer NOT NULL,
  `slot` integer NOT NULL,
  `conversation_id` integer NOT NULL,
  `user_id` integer NOT NULL,
  `peer_id` integer NOT NULL,
  `first_seq` integer NOT NULL DEFAULT (0),
  `read_seq` integer NOT NULL DEFAULT (0),
  `delivered_seq` integer NOT NULL DEFAULT (0),
  `peer_read_seq` integer NOT NULL DEFAULT (0),
  `peer_delivered_seq` integer NOT NULL DEFAULT (0),
  PRIMARY KEY (`id`)
);
-- create index "member_conversation_id_user_id" to table: "members"
CREATE UNIQUE INDEX `member_conversation_id_user_id` ON `members` (`conversation_id`, `user_id`);
-- create index "member_conversation_id_id" to table: "members"
CREATE INDEX `member_conversation_id_id` ON `members` (`conversation_id`, `id`);
-- create index "member_user_id_peer_id_conversation_id_slot" to table: "members"
CREATE INDEX `member_user_id_peer_id_conversation_id_slot` ON `members` (`user_id`, `peer_id`, `conversation_id`, `slot`);
-- create "messages" table
CREATE TABLE `messages` (
  `id` integer NOT NULL,
  `slot` integer NOT NULL,
  `conversation_id` integer NOT NULL,
  `seq` integer NOT NULL,
  `sender_id` integer NOT NULL,
  `text` text NOT NULL,
  `media` blob NULL,
  `packet_id` integer NOT NULL,
  `idempotency_key` text NOT NULL,
  `recall_seq` integer NOT NULL,
  PRIMARY KEY (`id`)
);
-- create index "message_conversation_id_seq" to table: "messages"
CREATE UNIQUE INDEX `message_conversation_id_seq` ON `messages` (`conversation_id`, `seq`);
-- create index "message_conversation_id_recall_seq" to table: "messages"
CREATE INDEX `message_conversation_id_recall_seq` ON `messages` (`conversation_id`, `recall_seq`);
-- create index "message_sender_id_id" to table: "messages"
CREATE INDEX `message_sender_id_id` ON `messages` (`sender_id`, `id`);
-- create "node_leases" table
CREATE TABLE `node_leases` (
  `id` integer NOT NULL,
  `slot` integer NOT NULL,
  `expires_at` integer NOT NULL,
  PRIMARY KEY (`id`)
);
-- create "notifications" table
CREATE TABLE `notifications` (
  `id` integer NOT NULL,
  `slot` integer NOT NULL,
  `recipient_id` integer NOT NULL,
  `seq` integer NOT NULL,
  `kind` text NOT NULL,
  `actor_id` integer NOT NULL,
  `post_id` integer NOT NULL,
  `comment_id` integer NOT NULL,
  `is_read` bool NOT NULL DEFAULT (false),
  PRIMARY KEY (`id`)
);
-- create index "notification_recipient_id_seq" to table: "notifications"
CREATE UNIQUE INDEX `notification_recipient_id_seq` ON `notifications` (`recipient_id`, `seq`);
-- create index "notification_recipient_id_is_read_seq" to table: "notifications"
CREATE INDEX `notification_recipient_id_is_read_seq` ON `notifications` (`recipient_id`, `is_read`, `seq`);
-- create index "notification_cause" to table: "notifications"
CREATE UNIQUE INDEX `notification_cause` ON `notifications` (`actor_id`, `recipient_id`, `kind`, `post_id`, `comment_id`);
-- create "packets" table
CREATE TABLE `packets` (
  `id` integer NOT NULL,
  `slot` integer NOT NULL,
  `transfer_id` integer NOT NULL,
  `sender_id` integer NOT NULL,
  `conversation_id` integer NOT NULL,
  `message_id` integer NOT NULL,
  `total` integer NOT NULL,
  `in_group` bool NOT NULL,
  `shares` blob NOT NULL,
  `taken` integer NOT NULL DEFAULT (0),
  `expires_at` integer NOT NULL,
  `rejection` text NOT NULL,
  `closed` bool NOT NULL,
  `settled` bool NOT NULL DEFAULT (false),
  PRIMARY KEY (`id`)
);
-- create index "packet_transfer_id" to table: "packets"
CREATE UNIQUE INDEX `packet_transfer_id` ON `packets` (`transfer_id`);
-- create index "packet_settled_expires_at" to table: "packets"
CREATE INDEX `packet_settled_expires_at` ON `packets` (`settled`, `expires_at`);
-- create "packet_claims" table
CREATE TABLE `packet_claims` (
  `id` integer NOT NULL,
  `slot` integer NOT NULL,
  `packet_id` integer NOT NULL,
  `user_id` integer NOT NULL,
  `place` integer NOT NULL,
  `amount` integer NOT NULL,
  `credited` bool NOT NULL,
  PRIMARY KEY (`id`)
);
-- create index "packetclaim_packet_id_user_id" to table: "packet_claims"
CREATE UNIQUE INDEX `packetclaim_packet_id_user_id` ON `packet_claims` (`packet_id`, `user_id`);
-- create index "packetclaim_packet_id_place" to table: "packet_claims"
CREATE UNIQUE INDEX `packetclaim_packet_id_place` ON `packet_claims` (`packet_id`, `place`);
-- create index "packetclaim_credited" to table: "packet_claims"
CREATE INDEX `packetclaim_credited` ON `packet_claims` (`credited`);
-- create "pairs" table
CREATE TABLE `pairs` (
  `slot` integer NOT NULL,
  `version` integer NOT NULL,
  `low_acts` integer NOT NULL,
  `high_acts` integer NOT NULL,
  `low_followed_at` integer NOT NULL,
  `high_followed_at` integer NOT NULL,
  `low_id` integer NOT NULL,
  `high_id` integer NOT NULL,
  PRIMARY KEY (`low_id`, `high_id`)
) WITHOUT ROWID;
-- create "phone_codes" table
CREATE TABLE `phone_codes` (
  `id` text NOT NULL,
  `slot` integer NOT NULL,
  `code_hash` text NOT NULL,
  `tries_left` integer NOT NULL,
  `expires_at` integer NOT NULL,
  `sends` blob NULL,
  PRIMARY KEY (`id`)
);
-- create index "phonecode_expires_at" to table: "phone_codes"
CREATE INDEX `phonecode_expires_at` ON `phone_codes` (`expires_at`);
-- create "placements" table
CREATE TABLE `placements` (
  `id` integer NOT NULL,
  `slot` integer NOT NULL,
  `deployment` text NOT NULL,
  `position` integer NOT NULL,
  `shards` integer NOT NULL,
  `sealed` bool NOT NULL DEFAULT (false),
  `secret` blob NOT NULL,
  `cache_epoch` integer NOT NULL DEFAULT (0),
  `heartbeat_at` integer NOT NULL DEFAULT (0),
  `copy_progress` text NULL,
  PRIMARY KEY (`id`)
);
-- create "posts" table
CREATE TABLE `posts` (
  `id` integer NOT NULL,
  `slot` integer NOT NULL,
  `author_id` integer NOT NULL,
  `text` text NOT NULL,
  `entities` blob NULL,
  `media` blob NULL,
  `topics` blob NULL,
  `area` text NULL,
  `original_id` integer NOT NULL DEFAULT (0),
  `original_author_id` integer NOT NULL DEFAULT (0),
  `audience` text NOT NULL,
  `listed` blob NULL,
  `interaction_visibility` text NOT NULL DEFAULT ('EVERYONE'),
  `interaction_policy` text NOT NULL DEFAULT ('EVERYONE'),
  `edited_at` integer NOT NULL DEFAULT (0),
  `deleted_at` integer NOT NULL DEFAULT (0),
  `like_count` integer NOT NULL DEFAULT (0),
  `comment_count` integer NOT NULL DEFAULT (0),
  `repost_count` integer NOT NULL DEFAULT (0),
  `revision` integer NOT NULL DEFAULT (0),
  PRIMARY KEY (`id`)
);
-- create index "post_author_id_id_slot" to table: "posts"
CREATE INDEX `post_author_id_id_slot` ON `posts` (`author_id`, `id`, `slot`);
-- create index "post_audience_id_author_id" to table: "posts"
CREATE INDEX `post_audience_id_author_id` ON `posts` (`audience`, `id`, `author_id`);
-- create "pulled_authors" table
CREATE TABLE `pulled_authors` (
  `id` integer NOT NULL,
  `slot` integer NOT NULL,
  `expires_at` integer NOT NULL,
  PRIMARY KEY (`id`)
);
-- create "receipts" table
CREATE TABLE `receipts` (
  `id` text NOT NULL,
  `slot` integer NOT NULL,
  `input_hash` text NOT NULL,
  `result_id` integer NOT NULL,
  PRIMARY KEY (`id`)
);
-- create index "receipt_result_id" to table: "receipts"
CREATE INDEX `receipt_result_id` ON `receipts` (`result_id`);
-- create "relations" table
CREATE TABLE `relations` (
  `slot` integer NOT NULL,
  `version` integer NOT NULL,
  `standing` integer NOT NULL,
  `following_at` integer NOT NULL,
  `follower_at` integer NOT NULL,
  `friend_at` integer NOT NULL,
  `requester_at` integer NOT NULL,
  `blocking_at` integer NOT NULL,
  `muting_at` integer NOT NULL,
  `hiding_at` integer NOT NULL,
  `owner_id` integer NOT NULL,
  `other_id` integer NOT NULL,
  PRIMARY KEY (`owner_id`, `other_id`)
) WITHOUT ROWID;
-- create index "relation_owner_id_standing_slot" to table: "relations"
CREATE INDEX `relation_owner_id_standing_slot` ON `relations` (`owner_id`, `standing`, `slot`);
-- create index "relation_owner_id_following_at_slot" to table: "relations"
CREATE INDEX `relation_owner_id_following_at_slot` ON `relations` (`owner_id`, `following_at`, `slot`);
-- create index "relation_owner_id_follower_at_slot" to table: "relations"
CREATE INDEX `relation_owner_id_follower_at_slot` ON `relations` (`owner_id`, `follower_at`, `slot`);
-- create index "relation_owner_id_friend_at_slot" to table: "relations"
CREATE INDEX `relation_owner_id_friend_at_slot` ON `relations` (`owner_id`, `friend_at`, `slot`);
-- create index "relation_owner_id_requester_at_slot" to table: "relations"
CREATE INDEX `relation_owner_id_requester_at_slot` ON `relations` (`owner_id`, `requester_at`, `slot`);
-- create "relation_changes" table
CREATE TABLE `relation_changes` (
  `id` integer NOT NULL,
  `slot` integer NOT NULL,
  `owner_id` integer NOT NULL,
  `seq` integer NOT NULL,
  `other_id` integer NOT NULL,
  `list` text NOT NULL,
  `joined` bool NOT NULL,
  PRIMARY KEY (`id`)
);
-- create index "relationchange_owner_id_seq" to table: "relation_changes"
CREATE UNIQUE INDEX `relationchange_owner_id_seq` ON `relation_changes` (`owner_id`, `seq`);
-- create "releases" table
CREATE TABLE `releases` (
  `id` integer NOT NULL,
  `slot` integer NOT NULL,
  `upload_id` integer NOT NULL,
  `due_at` integer NOT NULL,
  PRIMARY KEY (`id`)
);
-- create index "release_due_at" to table: "releases"
CREATE INDEX `release_due_at` ON `releases` (`due_at`);
-- create "reports" table
CREATE TABLE `reports` (
  `id` integer NOT NULL,
  `slot` integer NOT NULL,
  `reporter_id` integer NOT NULL,
  `author_id` integer NOT NULL,
  `subject_id` integer NOT NULL,
  `subject_kind` text NOT NULL,
  `text` text NOT NULL,
  `media` blob NULL,
  `reason` text NOT NULL,
  `resolved` bool NOT NULL DEFAULT (false),
  `action` text NOT NULL DEFAULT (''),
  `round` integer NOT NULL DEFAULT (0),
  PRIMARY KEY (`id`)
);
-- create index "report_reporter_id_subject_id_round" to table: "reports"
CREATE UNIQUE INDEX `report_reporter_id_subject_id_round` ON `reports` (`reporter_id`, `subject_id`, `round`);
-- create index "report_resolved_id" to table: "reports"
CREATE INDEX `report_resolved_id` ON `reports` (`resolved`, `id`);
-- create index "report_author_id" to table: "reports"
CREATE INDEX `report_author_id` ON `reports` (`author_id`);
-- create "reposts" table
CREATE TABLE `reposts` (
  `id` integer NOT NULL,
  `slot` integer NOT NULL,
  `original_id` integer NOT NULL,
  `post_id` integer NOT NULL,
  PRIMARY KEY (`id`)
);
-- create index "repost_original_id_post_id" to table: "reposts"
CREATE UNIQUE INDEX `repost_original_id_post_id` ON `reposts` (`original_id`, `post_id`);
-- create "shares" table
CREATE TABLE `shares` (
  `id` integer NOT NULL,
  `slot` integer NOT NULL,
  `author_id` integer NOT NULL,
  `original_id` integer NOT NULL,
  PRIMARY KEY (`id`)
);
-- create index "share_author_id_original_id" to table: "shares"
CREATE UNIQUE INDEX `share_author_id_original_id` ON `shares` (`author_id`, `original_id`);
-- create "short_links" table
CREATE TABLE `short_links` (
  `id` integer NOT NULL,
  `slot` integer NOT NULL,
  `owner_id` integer NOT NULL,
  `target` text NOT NULL,
  `expires_at` integer NOT NULL DEFAULT (0),
  PRIMARY KEY (`id`)
);
-- create index "shortlink_owner_id_id" to table: "short_links"
CREATE INDEX `shortlink_owner_id_id` ON `short_links` (`owner_id`, `id`);
-- create "tags" table
CREATE TABLE `tags` (
  `id` integer NOT NULL,
  `slot` integer NOT NULL,
  `topic_key` integer NOT NULL,
  `post_id` integer NOT NULL,
  PRIMARY KEY (`id`)
);
-- create index "tag_topic_key_post_id" to table: "tags"
CREATE UNIQUE INDEX `tag_topic_key_post_id` ON `tags` (`topic_key`, `post_id`);
-- create index "tag_post_id" to table: "tags"
CREATE INDEX `tag_post_id` ON `tags` (`post_id`);
-- create "transfers" table
CREATE TABLE `transfers` (
  `id` integer NOT NULL,
  `slot` integer NOT NULL,
  `sender_id` integer NOT NULL,
  `conversation_id` integer NOT NULL,
  `total` integer NOT NULL,
  `request` blob NULL,
  `arrived` bool NOT NULL DEFAULT (false),
  PRIMARY KEY (`id`)
);
-- create index "transfer_arrived" to table: "transfers"
CREATE INDEX `transfer_arrived` ON `transfers` (`arrived`);
-- create "uploads" table
CREATE TABLE `uploads` (
  `id` integer NOT NULL,
  `slot` integer NOT NULL,
  `owner_id` integer NOT NULL,
  `ticket_size` integer NOT NULL DEFAULT (0),
  `description` blob NULL,
  `claim` text NOT NULL DEFAULT (''),
  `claimed_until` integer NOT NULL DEFAULT (0),
  `carrier_kind` text NOT NULL DEFAULT (''),
  `carrier_id` integer NOT NULL,
  `released` bool NOT NULL DEFAULT (false),
  `due_at` integer NOT NULL,
  `kept_until` integer NOT NULL DEFAULT (0),
  PRIMARY KEY (`id`)
);
-- create index "upload_owner_id_id" to table: "uploads"
CREATE INDEX `upload_owner_id_id` ON `uploads` (`owner_id`, `id`);
-- create index "upload_due_at" to table: "uploads"
CREATE INDEX `upload_due_at` ON `uploads` (`due_at`);
-- create "users" table
CREATE TABLE `users` (
  `id` integer NOT NULL,
  `slot` integer NOT NULL,
  `handle` text NOT NULL,
  `claim_version` integer NOT NULL DEFAULT (0),
  `display_name` text NULL,
  `bio` text NULL,
  `gender` text NULL,
  `area` text NULL,
  `birth_year` integer NULL,
  `phone` text NULL,
  `avatar_id` integer NOT NULL DEFAULT (0),
  `password_hash` text NOT NULL DEFAULT (''),
  `login_epoch` integer NOT NULL DEFAULT (0),
  `state` integer NOT NULL DEFAULT (0),
  `is_admin` bool NOT NULL DEFAULT (false),
  `is_private` bool NOT NULL DEFAULT (false),
  `findable_by_phone` bool NOT NULL DEFAULT (false),
  `history_window` text NOT NULL DEFAULT ('ALL'),
  `handle_key` blob NULL,
  `name_key` blob NULL,
  `relation_seq` integer NOT NULL DEFAULT (0),
  `follower_count` integer NOT NULL DEFAULT (0),
  `following_count` integer NOT NULL DEFAULT (0),
  `notification_seq` integer NOT NULL DEFAULT (0),
  PRIMARY KEY (`id`)
);
-- create index "user_handle_key" to table: "users"
CREATE INDEX `user_handle_key` ON `users` (`handle_key`);
-- create index "user_name_key" to table: "users"
CREATE INDEX `user_name_key` ON `users` (`name_key`);
-- create "wallets" table
CREATE TABLE `wallets` (
  `id` integer NOT NULL,
  `slot` integer NOT NULL,
  `balance` integer NOT NULL,
  PRIMARY KEY (`id`)
);
-- create "wallet_entries" table
CREATE TABLE `wallet_entries` (
  `id` integer NOT NULL,
  `slot` integer NOT NULL,
  `owner_id` integer NOT NULL,
  `kind` text NOT NULL,
  `cause_id` integer NOT NULL,
  `amount` integer NOT NULL,
  PRIMARY KEY (`id`)
);
-- create index "walletentry_cause_id" to table: "wallet_entries"
CREATE UNIQUE INDEX `walletentry_cause_id` ON `wallet_entries` (`cause_id`);
-- create index "walletentry_owner_id_id" to table: "wallet_entries"
CREATE INDEX `walletentry_owner_id_id` ON `wallet_entries` (`owner_id`, `id`);
-- create "webhooks" table
CREATE TABLE `webhooks` (
  `id` integer NOT NULL,
  `slot` integer NOT NULL,
  `kind` text NOT NULL,
  `payload` blob NOT NULL,
  `due_at` integer NOT NULL,
  `attempts` integer NOT NULL DEFAULT (0),
  PRIMARY KEY (`id`)
);
-- create index "webhook_due_at" to table: "webhooks"
CREATE INDEX `webhook_due_at` ON `webhooks` (`due_at`);

-- +goose Down
-- reverse: create index "webhook_due_at" to table: "webhooks"
DROP INDEX `webhook_due_at`;
-- reverse: create "webhooks" table
DROP TABLE `webhooks`;
-- reverse: create index "walletentry_owner_id_id" to table: "wallet_entries"
DROP INDEX `walletentry_owner_id_id`;
-- reverse: create index "walletentry_cause_id" to table: "wallet_entries"
DROP INDEX `walletentry_cause_id`;
-- reverse: create "wallet_entries" table
DROP TABLE `wallet_entries`;
-- reverse: create "wallets" table
DROP TABLE `wallets`;
-- reverse: create index "user_name_key" to table: "users"
DROP INDEX `user_name_key`;
-- reverse: create index "user_handle_key" to table: "users"
DROP INDEX `user_handle_key`;
-- reverse: create "users" table
DROP TABLE `users`;
-- reverse: create index "upload_due_at" to table: "uploads"
DROP INDEX `upload_due_at`;
-- reverse: create index "upload_owner_id_id" to table: "uploads"
DROP INDEX `upload_owner_id_id`;
-- reverse: create "uploads" table
DROP TABLE `uploads`;
-- reverse: create index "transfer_arrived" to table: "transfers"
DROP INDEX `transfer_arrived`;
-- reverse: create "transfers" table
DROP TABLE `transfers`;
-- reverse: create index "tag_post_id" to table: "tags"
DROP INDEX `tag_post_id`;
-- reverse: create index "tag_topic_key_post_id" to table: "tags"
DROP INDEX `tag_topic_key_post_id`;
-- reverse: create "tags" table
DROP TABLE `tags`;
-- reverse: create index "shortlink_owner_id_id" to table: "short_links"
DROP INDEX `shortlink_owner_id_id`;
-- reverse: create "short_links" table
DROP TABLE `short_links`;
-- reverse: create index "share_author_id_original_id" to table: "shares"
DROP INDEX `share_author_id_original_id`;
-- reverse: create "shares" table
DROP TABLE `shares`;
-- reverse: create index "repost_original_id_post_id" to table: "reposts"
DROP INDEX `repost_original_id_post_id`;
-- reverse: create "reposts" table
DROP TABLE `reposts`;
-- reverse: create index "report_author_id" to table: "reports"
DROP INDEX `report_author_id`;
-- reverse: create index "report_resolved_id" to table: "reports"
DROP INDEX `report_resolved_id`;
-- reverse: create index "report_reporter_id_subject_id_round" to table: "reports"
DROP INDEX `report_reporter_id_subject_id_round`;
-- reverse: create "reports" table
DROP TABLE `reports`;
-- reverse: create index "release_due_at" to table: "releases"
DROP INDEX `release_due_at`;
-- reverse: create "releases" table
DROP TABLE `releases`;
-- reverse: create index "relationchange_owner_id_seq" to table: "relation_changes"
DROP INDEX `relationchange_owner_id_seq`;
-- reverse: create "relation_changes" table
DROP TABLE `relation_changes`;
-- reverse: create index "relation_owner_id_requester_at_slot" to table: "relations"
DROP INDEX `relation_owner_id_requester_at_slot`;
-- reverse: create index "relation_owner_id_friend_at_slot" to table: "relations"
DROP INDEX `relation_owner_id_friend_at_slot`;
-- reverse: create index "relation_owner_id_follower_at_slot" to table: "relations"
DROP INDEX `relation_owner_id_follower_at_slot`;
-- reverse: create index "relation_owner_id_following_at_slot" to table: "relations"
DROP INDEX `relation_owner_id_following_at_slot`;
-- reverse: create index "relation_owner_id_standing_slot" to table: "relations"
DROP INDEX `relation_owner_id_standing_slot`;
-- reverse: create "relations" table
DROP TABLE `relations`;
-- reverse: create index "receipt_result_id" to table: "receipts"
DROP INDEX `receipt_result_id`;
-- reverse: create "receipts" table
DROP TABLE `receipts`;
-- reverse: create "pulled_authors" table
DROP TABLE `pulled_authors`;
-- reverse: create index "post_audience_id_author_id" to table: "posts"
DROP INDEX `post_audience_id_author_id`;
-- reverse: create index "post_author_id_id_slot" to table: "posts"
DROP INDEX `post_author_id_id_slot`;
-- reverse: create "posts" table
DROP TABLE `posts`;
-- reverse: create "placements" table
DROP TABLE `placements`;
-- reverse: create index "phonecode_expires_at" to table: "phone_codes"
DROP INDEX `phonecode_expires_at`;
-- reverse: create "phone_codes" table
DROP TABLE `phone_codes`;
-- reverse: create "pairs" table
DROP TABLE `pairs`;
-- reverse: create index "packetclaim_credited" to table: "packet_claims"
DROP INDEX `packetclaim_credited`;
-- reverse: create index "packetclaim_packet_id_place" to table: "packet_claims"
DROP INDEX `packetclaim_packet_id_place`;
-- reverse: create index "packetclaim_packet_id_user_id" to table: "packet_claims"
DROP INDEX `packetclaim_packet_id_user_id`;
-- reverse: create "packet_claims" table
DROP TABLE `packet_claims`;
-- reverse: create index "packet_settled_expires_at" to table: "packets"
DROP INDEX `packet_settled_expires_at`;
-- reverse: create index "packet_transfer_id" to table: "packets"
DROP INDEX `packet_transfer_id`;
-- reverse: create "packets" table
DROP TABLE `packets`;
-- reverse: create index "notification_cause" to table: "notifications"
DROP INDEX `notification_cause`;
-- reverse: create index "notification_recipient_id_is_read_seq" to table: "notifications"
DROP INDEX `notification_recipient_id_is_read_seq`;
-- reverse: create index "notification_recipient_id_seq" to table: "notifications"
DROP INDEX `notification_recipient_id_seq`;
-- reverse: create "notifications" table
DROP TABLE `notifications`;
-- reverse: create "node_leases" table
DROP TABLE `node_leases`;
-- reverse: create index "message_sender_id_id" to table: "messages"
DROP INDEX `message_sender_id_id`;
-- reverse: create index "message_conversation_id_recall_seq" to table: "messages"
DROP INDEX `message_conversation_id_recall_seq`;
-- reverse: create index "message_conversation_id_seq" to table: "messages"
DROP INDEX `message_conversation_id_seq`;
-- reverse: create "messages" table
DROP TABLE `messages`;
-- reverse: create index "member_user_id_peer_id_conversation_id_slot" to table: "members"
DROP INDEX `member_user_id_peer_id_conversation_id_slot`;
-- reverse: create index "member_conversation_id_id" to table: "members"
DROP INDEX `member_conversation_id_id`;
-- reverse: create index "member_conversation_id_user_id" to table: "members"
DROP INDEX `member_conversation_id_user_id`;
-- reverse: create "members" table
DROP TABLE `members`;
-- reverse: create index "login_last_seen_at" to table: "logins"
DROP INDEX `login_last_seen_at`;
-- reverse: create index "login_user_id" to table: "logins"
DROP INDEX `login_user_id`;
-- reverse: create "logins" table
DROP TABLE `logins`;
-- reverse: create index "like_user_id_subject_id" to table: "likes"
DROP INDEX `like_user_id_subject_id`;
-- reverse: create index "like_subject_id_liked_at_slot" to table: "likes"
DROP INDEX `like_subject_id_liked_at_slot`;
-- reverse: create "likes" table
DROP TABLE `likes`;
-- reverse: create index "importkey_digest" to table: "import_keys"
DROP INDEX `importkey_digest`;
-- reverse: create "import_keys" table
DROP TABLE `import_keys`;
-- reverse: create index "identity_user_id" to table: "identities"
DROP INDEX `identity_user_id`;
-- reverse: create "identities" table
DROP TABLE `identities`;
-- reverse: create index "favorite_owner_id_type_key_id_slot" to table: "favorites"
DROP INDEX `favorite_owner_id_type_key_id_slot`;
-- reverse: create index "favorite_owner_id_id_slot" to table: "favorites"
DROP INDEX `favorite_owner_id_id_slot`;
-- reverse: create index "favorite_owner_id_item_key_slot" to table: "favorites"
DROP INDEX `favorite_owner_id_item_key_slot`;
-- reverse: create "favorites" table
DROP TABLE `favorites`;
-- reverse: create index "event_parked_due_at" to table: "events"
DROP INDEX `event_parked_due_at`;
-- reverse: create "events" table
DROP TABLE `events`;
-- reverse: create "errands" table
DROP TABLE `errands`;
-- reverse: create "erasures" table
DROP TABLE `erasures`;
-- reverse: create index "discard_discarded_at" to table: "discards"
DROP INDEX `discard_discarded_at`;
-- reverse: create index "discard_owner_id_discarded_at" to table: "discards"
DROP INDEX `discard_owner_id_discarded_at`;
-- reverse: create "discards" table
DROP TABLE `discards`;
-- reverse: create index "conversation_low_id_high_id" to table: "conversations"
DROP INDEX `conversation_low_id_high_id`;
-- reverse: create "conversations" table
DROP TABLE `conversations`;
-- reverse: create index "comment_author_id_post_id_answered_id_deleted_slot" to table: "comments"
DROP INDEX `comment_author_id_post_id_answered_id_deleted_slot`;
-- reverse: create index "comment_reply_to_id" to table: "comments"
DROP INDEX `comment_reply_to_id`;
-- reverse: create index "comment_author_id_id" to table: "comments"
DROP INDEX `comment_author_id_id`;
-- reverse: create index "comment_post_id_deleted_id_slot" to table: "comments"
DROP INDEX `comment_post_id_deleted_id_slot`;
-- reverse: create "comments" table
DROP TABLE `comments`;
-- reverse: create index "click_link_id_dimension_bucket" to table: "clicks"
DROP INDEX `click_link_id_dimension_bucket`;
-- reverse: create "clicks" table
DROP TABLE `clicks`;
-- reverse: create index "claim_user_id" to table: "claims"
DROP INDEX `claim_user_id`;
-- reverse: create "claims" table
DROP TABLE `claims`;
