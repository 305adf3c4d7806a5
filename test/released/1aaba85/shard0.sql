/*M!999999\- enable the sandbox mode */ 
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `claims` (
  `id` varchar(64) NOT NULL,
  `slot` tinyint(3) unsigned NOT NULL,
  `user_id` bigint(20) NOT NULL,
  `version` bigint(20) NOT NULL,
  PRIMARY KEY (`id`),
  KEY `claim_user_id` (`user_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `claims` VALUES
('263ec1b41da58f1d4469a66828b953a0',38,2910796099818717184,0),
('66932b5107ee8bf8a6c0a58ffb798357',102,2910796100071424000,0),
('ac07320479e87eee83a4c01ab0b851c1',172,2910796099468591104,0),
('fa5aafca7ff63537da3d120cef79e410',250,2910796099646029824,0);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `clicks` (
  `id` bigint(20) NOT NULL,
  `slot` tinyint(3) unsigned NOT NULL,
  `link_id` bigint(20) NOT NULL,
  `dimension` varchar(16) NOT NULL,
  `bucket` varchar(16) NOT NULL,
  `clicks` bigint(20) NOT NULL DEFAULT 0,
  PRIMARY KEY (`id`),
  UNIQUE KEY `click_link_id_dimension_bucket` (`link_id`,`dimension`,`bucket`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `comments` (
  `id` bigint(20) NOT NULL,
  `slot` tinyint(3) unsigned NOT NULL,
  `post_id` bigint(20) NOT NULL,
  `author_id` bigint(20) NOT NULL,
  `reply_to_id` bigint(20) NOT NULL,
  `answered_id` bigint(20) NOT NULL DEFAULT 0,
  `text` text NOT NULL,
  `entities` mediumblob DEFAULT NULL,
  `media` mediumblob DEFAULT NULL,
  `deleted` tinyint(1) NOT NULL DEFAULT 0,
  `like_count` bigint(20) NOT NULL DEFAULT 0,
  PRIMARY KEY (`id`),
  KEY `comment_post_id_deleted_id_slot` (`post_id`,`deleted`,`id`,`slot`),
  KEY `comment_author_id_id` (`author_id`,`id`),
  KEY `comment_reply_to_id` (`reply_to_id`),
  KEY `comment_author_id_post_id_answered_id_deleted_slot` (`author_id`,`post_id`,`answered_id`,`deleted`,`slot`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `conversations` (
  `id` bigint(20) NOT NULL,
  `slot` tinyint(3) unsigned NOT NULL,
  `owner_id` bigint(20) NOT NULL,
  `title` text DEFAULT NULL,
  `low_id` bigint(20) NOT NULL,
  `high_id` bigint(20) NOT NULL,
  `member_count` bigint(20) NOT NULL DEFAULT 0,
  `last_seq` bigint(20) NOT NULL DEFAULT 0,
  `last_recall` bigint(20) NOT NULL DEFAULT 0,
  `last_message_id` bigint(20) NOT NULL,
  `updated_at` bigint(20) NOT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `conversation_low_id_high_id` (`low_id`,`high_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `discards` (
  `id` bigint(20) NOT NULL,
  `slot` tinyint(3) unsigned NOT NULL,
  `owner_id` bigint(20) NOT NULL,
  `discarded_at` bigint(20) NOT NULL,
  PRIMARY KEY (`id`),
  KEY `discard_owner_id_discarded_at` (`owner_id`,`discarded_at`),
  KEY `discard_discarded_at` (`discarded_at`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `erasures` (
  `id` bigint(20) NOT NULL,
  `slot` tinyint(3) unsigned NOT NULL,
  `due_at` bigint(20) NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `erasures` VALUES
(2910796100071424000,102,1798525772204);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `errands` (
  `id` bigint(20) NOT NULL,
  `slot` tinyint(3) unsigned NOT NULL,
  `cache_change` mediumblob NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `events` (
  `id` bigint(20) NOT NULL,
  `slot` tinyint(3) unsigned NOT NULL,
  `topic` varchar(64) NOT NULL,
  `payload` mediumblob DEFAULT NULL,
  `cache_change` mediumblob DEFAULT NULL,
  `due_at` bigint(20) NOT NULL,
  `attempts` bigint(20) NOT NULL DEFAULT 0,
  `parked` tinyint(1) NOT NULL DEFAULT 0,
  `last_error` text DEFAULT NULL,
  PRIMARY KEY (`id`),
  KEY `event_parked_due_at` (`parked`,`due_at`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `events` VALUES
(2910796108338397184,102,'account.left',0x32393130373936313030303731343234303030,0x75286539A1865980000000000000000000744E6335935DD9916F0000000000000000746ADCE4AEA8D9B4820000000000000000,1,0,0,NULL);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `favorites` (
  `id` bigint(20) NOT NULL,
  `slot` tinyint(3) unsigned NOT NULL,
  `owner_id` bigint(20) NOT NULL,
  `type_key` bigint(20) NOT NULL,
  `item_key` bigint(20) NOT NULL,
  `item_type` text NOT NULL,
  `item_id` text NOT NULL,
  `details` text DEFAULT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `favorite_owner_id_item_key_slot` (`owner_id`,`item_key`,`slot`),
  KEY `favorite_owner_id_id_slot` (`owner_id`,`id`,`slot`),
  KEY `favorite_owner_id_type_key_id_slot` (`owner_id`,`type_key`,`id`,`slot`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `identities` (
  `id` bigint(20) NOT NULL,
  `slot` tinyint(3) unsigned NOT NULL,
  `user_id` bigint(20) NOT NULL,
  `subject_hash` varbinary(32) NOT NULL,
  `ended_at` bigint(20) NOT NULL DEFAULT 0,
  PRIMARY KEY (`id`),
  KEY `identity_user_id` (`user_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `import_keys` (
  `id` bigint(20) NOT NULL,
  `slot` tinyint(3) unsigned NOT NULL,
  `digest` varchar(64) NOT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `importkey_digest` (`digest`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `kith_migrations` (
  `id` bigint(20) unsigned NOT NULL AUTO_INCREMENT,
  `version_id` bigint(20) NOT NULL,
  `is_applied` tinyint(1) NOT NULL,
  `tstamp` datetime DEFAULT current_timestamp(),
  PRIMARY KEY (`id`)
) ENGINE=InnoDB AUTO_INCREMENT=3 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `kith_migrations` VALUES
(1,0,1,'2026-12-29 06:24:32'),
(2,20261226112844,1,'2026-12-29 06:24:32');
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `likes` (
  `slot` tinyint(3) unsigned NOT NULL,
  `liked_at` bigint(20) NOT NULL,
  `subject_id` bigint(20) NOT NULL,
  `user_id` bigint(20) NOT NULL,
  PRIMARY KEY (`subject_id`,`user_id`),
  KEY `like_subject_id_liked_at_slot` (`subject_id`,`liked_at`,`slot`),
  KEY `like_user_id_subject_id` (`user_id`,`subject_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `likes` VALUES
(250,2910796100661051392,2910796100652662784,2910796098939961344),
(250,2910796100665245696,2910796100652662784,2910796099293396992),
(38,2910796101085396992,2910796101077008384,2910796099468591104),
(172,2910796101184061440,2910796101175672832,2910796099818717184),
(250,2910796101202116608,2910796101193728000,2910796099293396992);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `logins` (
  `id` bigint(20) NOT NULL,
  `slot` tinyint(3) unsigned NOT NULL,
  `user_id` bigint(20) NOT NULL,
  `token_hash` varbinary(32) NOT NULL,
  `user_agent` varchar(255) NOT NULL,
  `last_seen_at` bigint(20) NOT NULL,
  PRIMARY KEY (`id`),
  KEY `login_user_id` (`user_id`),
  KEY `login_last_seen_at` (`last_seen_at`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `logins` VALUES
(1698625313564429021,250,2910796099646029824,0x9792BAB91572CADD073A2F255FFB360B154671623A5177D942B0741D48AB82F9,'demo',1798525470131),
(3181761792079139966,38,2910796099818717184,0xAC27E37E00E1D47EFBD3644AD4627F0A1BDA1C334E5AD8DDEFB631DFB5C9002E,'demo',1798525470173),
(3470977999777238076,172,2910796099468591104,0xB02B6419CBCE4C3C384CDAA183CD2AAF8C732C06501994F86C76961F6A9DC266,'demo',1798525470089),
(5357298105373630456,172,2910796099468591104,0xCA58F23E1E8D9FF823E456C16FDD71DC67F0B8ED908DF12AB155EC55782EF125,'kith token',1798525470931),
(6809143158765435146,250,2910796099646029824,0x5E7EEFA062F7B90AA1440A0583C83F6909EA047C7680D82CD8BA1472C21BF240,'kith token',1798525470931);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `members` (
  `id` bigint(20) NOT NULL,
  `slot` tinyint(3) unsigned NOT NULL,
  `conversation_id` bigint(20) NOT NULL,
  `user_id` bigint(20) NOT NULL,
  `peer_id` bigint(20) NOT NULL,
  `first_seq` bigint(20) NOT NULL DEFAULT 0,
  `read_seq` bigint(20) NOT NULL DEFAULT 0,
  `delivered_seq` bigint(20) NOT NULL DEFAULT 0,
  `peer_read_seq` bigint(20) NOT NULL DEFAULT 0,
  `peer_delivered_seq` bigint(20) NOT NULL DEFAULT 0,
  PRIMARY KEY (`id`),
  UNIQUE KEY `member_conversation_id_user_id` (`conversation_id`,`user_id`),
  KEY `member_conversation_id_id` (`conversation_id`,`id`),
  KEY `member_user_id_peer_id_conversation_id_slot` (`user_id`,`peer_id`,`conversation_id`,`slot`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `messages` (
  `id` bigint(20) NOT NULL,
  `slot` tinyint(3) unsigned NOT NULL,
  `conversation_id` bigint(20) NOT NULL,
  `seq` bigint(20) NOT NULL,
  `sender_id` bigint(20) NOT NULL,
  `text` mediumtext NOT NULL,
  `media` mediumblob DEFAULT NULL,
  `packet_id` bigint(20) NOT NULL,
  `idempotency_key` text NOT NULL,
  `recall_seq` bigint(20) NOT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `message_conversation_id_seq` (`conversation_id`,`seq`),
  KEY `message_conversation_id_recall_seq` (`conversation_id`,`recall_seq`),
  KEY `message_sender_id_id` (`sender_id`,`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `node_leases` (
  `id` bigint(20) NOT NULL,
  `slot` tinyint(3) unsigned NOT NULL,
  `expires_at` bigint(20) NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `node_leases` VALUES
(1,0,1798525472205),
(2,0,1);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `notifications` (
  `id` bigint(20) NOT NULL,
  `slot` tinyint(3) unsigned NOT NULL,
  `recipient_id` bigint(20) NOT NULL,
  `seq` bigint(20) NOT NULL,
  `kind` varchar(32) NOT NULL,
  `actor_id` bigint(20) NOT NULL,
  `post_id` bigint(20) NOT NULL,
  `comment_id` bigint(20) NOT NULL,
  `is_read` tinyint(1) NOT NULL DEFAULT 0,
  PRIMARY KEY (`id`),
  UNIQUE KEY `notification_recipient_id_seq` (`recipient_id`,`seq`),
  UNIQUE KEY `notification_cause` (`actor_id`,`recipient_id`,`kind`,`post_id`,`comment_id`),
  KEY `notification_recipient_id_is_read_seq` (`recipient_id`,`is_read`,`seq`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `notifications` VALUES
(2910796101735514112,38,2910796099818717184,1,'FOLLOWED',2910796099468591104,0,0,0),
(2910796101736562688,102,2910796100071424000,1,'FOLLOW_REQUESTED',2910796099818717184,0,0,0),
(2910796101737709568,172,2910796099468591104,1,'FOLLOWED',2910796098939961344,0,0,0),
(2910796101738987520,250,2910796099646029824,1,'FOLLOWED',2910796098939961344,0,0,0),
(2910796101739708416,38,2910796099818717184,2,'POST_LIKED',2910796099468591104,2910796101077008384,0,0),
(2910796101739708417,38,2910796099818717184,3,'POST_REPOSTED',2910796099468591104,2910796101100175360,0,0),
(2910796101741903872,172,2910796099468591104,2,'FOLLOWED',2910796099293396992,0,0,0),
(2910796101741903873,172,2910796099468591104,3,'FOLLOWED',2910796099818717184,0,0,0),
(2910796101743181824,250,2910796099646029824,2,'FOLLOWED',2910796099293396992,0,0,0),
(2910796101743181825,250,2910796099646029824,3,'POST_LIKED',2910796098939961344,2910796100652662784,0,0),
(2910796101743181826,250,2910796099646029824,4,'POST_LIKED',2910796099293396992,2910796100652662784,0,0),
(2910796101743181827,250,2910796099646029824,5,'POST_REPOSTED',2910796099293396992,2910796101117919232,0,0),
(2910796101746098176,172,2910796099468591104,4,'POST_LIKED',2910796099818717184,2910796101175672832,0,0),
(2910796101747376128,250,2910796099646029824,6,'POST_LIKED',2910796099293396992,2910796101193728000,0,0);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `packet_claims` (
  `id` bigint(20) NOT NULL,
  `slot` tinyint(3) unsigned NOT NULL,
  `packet_id` bigint(20) NOT NULL,
  `user_id` bigint(20) NOT NULL,
  `place` bigint(20) NOT NULL,
  `amount` bigint(20) NOT NULL,
  `credited` tinyint(1) NOT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `packetclaim_packet_id_user_id` (`packet_id`,`user_id`),
  UNIQUE KEY `packetclaim_packet_id_place` (`packet_id`,`place`),
  KEY `packetclaim_credited` (`credited`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `packets` (
  `id` bigint(20) NOT NULL,
  `slot` tinyint(3) unsigned NOT NULL,
  `transfer_id` bigint(20) NOT NULL,
  `sender_id` bigint(20) NOT NULL,
  `conversation_id` bigint(20) NOT NULL,
  `message_id` bigint(20) NOT NULL,
  `total` bigint(20) NOT NULL,
  `in_group` tinyint(1) NOT NULL,
  `shares` blob NOT NULL,
  `taken` bigint(20) NOT NULL DEFAULT 0,
  `expires_at` bigint(20) NOT NULL,
  `rejection` varchar(32) NOT NULL,
  `closed` tinyint(1) NOT NULL,
  `settled` tinyint(1) NOT NULL DEFAULT 0,
  PRIMARY KEY (`id`),
  UNIQUE KEY `packet_transfer_id` (`transfer_id`),
  KEY `packet_settled_expires_at` (`settled`,`expires_at`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `pairs` (
  `slot` tinyint(3) unsigned NOT NULL,
  `version` bigint(20) NOT NULL,
  `low_acts` smallint(5) unsigned NOT NULL,
  `high_acts` smallint(5) unsigned NOT NULL,
  `low_followed_at` bigint(20) NOT NULL,
  `high_followed_at` bigint(20) NOT NULL,
  `low_id` bigint(20) NOT NULL,
  `high_id` bigint(20) NOT NULL,
  PRIMARY KEY (`low_id`,`high_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `pairs` VALUES
(226,1,0,4,0,2910796100195090432,2910796098939961344,2910796099818717184),
(188,1,8,0,2910796100215439360,0,2910796099818717184,2910796100071424000);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `phone_codes` (
  `id` varchar(64) NOT NULL,
  `slot` tinyint(3) unsigned NOT NULL,
  `code_hash` varchar(64) NOT NULL,
  `tries_left` bigint(20) NOT NULL,
  `expires_at` bigint(20) NOT NULL,
  `sends` blob DEFAULT NULL,
  PRIMARY KEY (`id`),
  KEY `phonecode_expires_at` (`expires_at`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `placements` (
  `id` bigint(20) NOT NULL,
  `slot` tinyint(3) unsigned NOT NULL,
  `deployment` varchar(255) NOT NULL,
  `position` bigint(20) NOT NULL,
  `shards` bigint(20) NOT NULL,
  `sealed` tinyint(1) NOT NULL DEFAULT 0,
  `secret` blob NOT NULL,
  `cache_epoch` bigint(20) NOT NULL DEFAULT 0,
  `heartbeat_at` bigint(20) NOT NULL DEFAULT 0,
  `copy_progress` text DEFAULT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `placements` VALUES
(1,0,'dankrukn',0,2,1,0x33494A5248354D4A3253494C334B555852355A51375459354F4A,0,0,NULL);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `posts` (
  `id` bigint(20) NOT NULL,
  `slot` tinyint(3) unsigned NOT NULL,
  `author_id` bigint(20) NOT NULL,
  `text` mediumtext NOT NULL,
  `entities` mediumblob DEFAULT NULL,
  `media` mediumblob DEFAULT NULL,
  `topics` mediumblob DEFAULT NULL,
  `area` text DEFAULT NULL,
  `original_id` bigint(20) NOT NULL DEFAULT 0,
  `original_author_id` bigint(20) NOT NULL DEFAULT 0,
  `audience` varchar(32) NOT NULL,
  `listed` blob DEFAULT NULL,
  `interaction_visibility` varchar(32) NOT NULL DEFAULT 'EVERYONE',
  `interaction_policy` varchar(32) NOT NULL DEFAULT 'EVERYONE',
  `edited_at` bigint(20) NOT NULL DEFAULT 0,
  `deleted_at` bigint(20) NOT NULL DEFAULT 0,
  `like_count` bigint(20) NOT NULL DEFAULT 0,
  `comment_count` bigint(20) NOT NULL DEFAULT 0,
  `repost_count` bigint(20) NOT NULL DEFAULT 0,
  `revision` bigint(20) NOT NULL DEFAULT 0,
  PRIMARY KEY (`id`),
  KEY `post_author_id_id_slot` (`author_id`,`id`,`slot`),
  KEY `post_audience_id_author_id` (`audience`,`id`,`author_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `posts` VALUES
(2910796100652662784,250,2910796099646029824,'Bay 14 of 52. Fog until noon, then seals. #coast',0x5B7B226B696E64223A2248415348544147222C227374617274223A34322C22656E64223A34382C2276616C7565223A22636F617374227D5D,0x5B7B226964223A323931303739363130303633313639313236342C2274797065223A22696D6167652F6A706567222C227468756D626E61696C54797065223A22696D6167652F6A706567222C227769647468223A3732302C22686569676874223A3435302C22616C74223A22477265792D626C756520686561646C616E647320696E2074686520666F67227D5D,NULL,NULL,0,0,'PUBLIC','','EVERYONE','EVERYONE',0,0,2,0,1,2),
(2910796101077008384,38,2910796099818717184,'今天的山 #trains #tea The 6:40 stops here for four minutes. Long enough for one cup.',0x5B7B226B696E64223A2248415348544147222C227374617274223A352C22656E64223A31322C2276616C7565223A22747261696E73227D2C7B226B696E64223A2248415348544147222C227374617274223A31332C22656E64223A31372C2276616C7565223A22746561227D5D,0x5B7B226964223A323931303739363130313036303233313136382C2274797065223A22696D6167652F6A706567222C227468756D626E61696C54797065223A22696D6167652F6A706567222C227769647468223A3732302C22686569676874223A3435302C22616C74223A22477265656E2074657272616365732061742073756E72697365227D5D,NULL,NULL,0,0,'PUBLIC','','EVERYONE','EVERYONE',0,0,1,0,1,1),
(2910796101100175360,172,2910796099468591104,'@ada, this is the line I told you about. #trains',0x5B7B226B696E64223A224D454E54494F4E222C227374617274223A302C22656E64223A342C2275736572223A323931303739363039383933393936313334347D2C7B226B696E64223A2248415348544147222C227374617274223A34312C22656E64223A34382C2276616C7565223A22747261696E73227D5D,NULL,NULL,NULL,2910796101077008384,2910796099818717184,'PUBLIC','','EVERYONE','EVERYONE',0,0,0,0,0,0),
(2910796101175672832,172,2910796099468591104,'Free to a good home: three left pedals.',NULL,NULL,NULL,NULL,0,0,'FOLLOWERS','','EVERYONE','EVERYONE',0,0,1,0,0,1),
(2910796101193728000,250,2910796099646029824,'Only friends see this: bay 15 is the one with the good café.',NULL,NULL,NULL,NULL,0,0,'FRIENDS','','EVERYONE','EVERYONE',0,0,1,0,0,1),
(2910796101284724736,172,2910796099468591104,'Your bicycle is ready, Ada. It no longer sings.',NULL,NULL,NULL,NULL,0,0,'SELECTED_FRIENDS',0x286539A142E8C000,'EVERYONE','EVERYONE',0,0,0,0,0,0);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `pulled_authors` (
  `id` bigint(20) NOT NULL,
  `slot` tinyint(3) unsigned NOT NULL,
  `expires_at` bigint(20) NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `receipts` (
  `id` varchar(64) NOT NULL,
  `slot` tinyint(3) unsigned NOT NULL,
  `input_hash` varchar(64) NOT NULL,
  `result_id` bigint(20) NOT NULL,
  PRIMARY KEY (`id`),
  KEY `receipt_result_id` (`result_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `relation_changes` (
  `id` bigint(20) NOT NULL,
  `slot` tinyint(3) unsigned NOT NULL,
  `owner_id` bigint(20) NOT NULL,
  `seq` bigint(20) NOT NULL,
  `other_id` bigint(20) NOT NULL,
  `list` varchar(16) NOT NULL,
  `joined` tinyint(1) NOT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `relationchange_owner_id_seq` (`owner_id`,`seq`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `relation_changes` VALUES
(2910796100097736704,172,2910796099468591104,1,2910796098939961344,'FOLLOWERS',1),
(2910796100111597568,250,2910796099646029824,1,2910796098939961344,'FOLLOWERS',1),
(2910796100131291136,172,2910796099468591104,2,2910796099293396992,'FOLLOWERS',1),
(2910796100145152000,250,2910796099646029824,2,2910796099293396992,'FOLLOWERS',1),
(2910796100152262656,172,2910796099468591104,3,2910796098939961344,'FOLLOWING',1),
(2910796100164845568,172,2910796099468591104,4,2910796099293396992,'FOLLOWING',1),
(2910796100175233024,38,2910796099818717184,1,2910796099468591104,'FOLLOWERS',1),
(2910796100177428480,172,2910796099468591104,5,2910796099818717184,'FOLLOWING',1),
(2910796100187095040,250,2910796099646029824,3,2910796099293396992,'FOLLOWING',1),
(2910796100196204544,38,2910796099818717184,2,2910796098939961344,'FOLLOWING',1),
(2910796100204593152,38,2910796099818717184,3,2910796099468591104,'FOLLOWING',1),
(2910796100206788608,172,2910796099468591104,6,2910796099818717184,'FOLLOWERS',1),
(2910796100226613248,102,2910796100071424000,1,2910796098939961344,'FOLLOWING',1),
(2910796108110135296,250,2910796099646029824,4,2910796098939961344,'FOLLOWING',1);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `relations` (
  `slot` tinyint(3) unsigned NOT NULL,
  `version` bigint(20) NOT NULL,
  `standing` smallint(5) unsigned NOT NULL,
  `following_at` bigint(20) NOT NULL,
  `follower_at` bigint(20) NOT NULL,
  `friend_at` bigint(20) NOT NULL,
  `requester_at` bigint(20) NOT NULL,
  `blocking_at` bigint(20) NOT NULL,
  `muting_at` bigint(20) NOT NULL,
  `hiding_at` bigint(20) NOT NULL,
  `owner_id` bigint(20) NOT NULL,
  `other_id` bigint(20) NOT NULL,
  PRIMARY KEY (`owner_id`,`other_id`),
  KEY `relation_owner_id_standing_slot` (`owner_id`,`standing`,`slot`),
  KEY `relation_owner_id_following_at_slot` (`owner_id`,`following_at`,`slot`),
  KEY `relation_owner_id_follower_at_slot` (`owner_id`,`follower_at`,`slot`),
  KEY `relation_owner_id_friend_at_slot` (`owner_id`,`friend_at`,`slot`),
  KEY `relation_owner_id_requester_at_slot` (`owner_id`,`requester_at`,`slot`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `relations` VALUES
(172,2,5,2910796100152836096,2910796100098310144,2910796100152836096,0,0,0,0,2910796099468591104,2910796098939961344),
(172,2,5,2910796100165582848,2910796100132028416,2910796100165582848,0,0,0,0,2910796099468591104,2910796099293396992),
(172,2,5,2910796100172333056,2910796100205887488,2910796100205887488,0,0,0,0,2910796099468591104,2910796099818717184),
(250,2,5,2910796108102483968,2910796100108140544,2910796108102483968,0,0,0,0,2910796099646029824,2910796098939961344),
(250,2,5,2910796100184489984,2910796100138352640,2910796100184489984,0,0,0,0,2910796099646029824,2910796099293396992),
(38,1,4,2910796100195090432,0,0,0,0,0,0,2910796099818717184,2910796098939961344),
(38,2,5,2910796100205887488,2910796100172333056,2910796100205887488,0,0,0,0,2910796099818717184,2910796099468591104),
(38,1,8,0,0,0,0,0,0,0,2910796099818717184,2910796100071424000),
(102,1,4,2910796100224401408,0,0,0,0,0,0,2910796100071424000,2910796098939961344),
(102,1,2,0,0,0,2910796100215439360,0,0,0,2910796100071424000,2910796099818717184);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `releases` (
  `id` bigint(20) NOT NULL,
  `slot` tinyint(3) unsigned NOT NULL,
  `upload_id` bigint(20) NOT NULL,
  `due_at` bigint(20) NOT NULL,
  PRIMARY KEY (`id`),
  KEY `release_due_at` (`due_at`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `reports` (
  `id` bigint(20) NOT NULL,
  `slot` tinyint(3) unsigned NOT NULL,
  `reporter_id` bigint(20) NOT NULL,
  `author_id` bigint(20) NOT NULL,
  `subject_id` bigint(20) NOT NULL,
  `subject_kind` varchar(32) NOT NULL,
  `text` mediumtext NOT NULL,
  `media` mediumblob DEFAULT NULL,
  `reason` text NOT NULL,
  `resolved` tinyint(1) NOT NULL DEFAULT 0,
  `action` varchar(32) NOT NULL DEFAULT '',
  `round` bigint(20) NOT NULL DEFAULT 0,
  PRIMARY KEY (`id`),
  UNIQUE KEY `report_reporter_id_subject_id_round` (`reporter_id`,`subject_id`,`round`),
  KEY `report_resolved_id` (`resolved`,`id`),
  KEY `report_author_id` (`author_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `reposts` (
  `id` bigint(20) NOT NULL,
  `slot` tinyint(3) unsigned NOT NULL,
  `original_id` bigint(20) NOT NULL,
  `post_id` bigint(20) NOT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `repost_original_id_post_id` (`original_id`,`post_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `reposts` VALUES
(2910796101097979904,38,2910796101077008384,2910796101100175360),
(2910796101122424832,250,2910796100652662784,2910796101117919232);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `shares` (
  `id` bigint(20) NOT NULL,
  `slot` tinyint(3) unsigned NOT NULL,
  `author_id` bigint(20) NOT NULL,
  `original_id` bigint(20) NOT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `share_author_id_original_id` (`author_id`,`original_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `short_links` (
  `id` bigint(20) NOT NULL,
  `slot` tinyint(3) unsigned NOT NULL,
  `owner_id` bigint(20) NOT NULL,
  `target` text NOT NULL,
  `expires_at` bigint(20) NOT NULL DEFAULT 0,
  PRIMARY KEY (`id`),
  KEY `shortlink_owner_id_id` (`owner_id`,`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `tags` (
  `id` bigint(20) NOT NULL,
  `slot` tinyint(3) unsigned NOT NULL,
  `topic_key` bigint(20) NOT NULL,
  `post_id` bigint(20) NOT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `tag_topic_key_post_id` (`topic_key`,`post_id`),
  KEY `tag_post_id` (`post_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `tags` VALUES
(2910796100652662785,250,2576188317816293527,2910796100652662784),
(2910796101077008385,38,4479831992755710262,2910796101077008384),
(2910796101077008386,38,3023970469325749739,2910796101077008384),
(2910796101100175361,172,4479831992755710262,2910796101100175360);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `transfers` (
  `id` bigint(20) NOT NULL,
  `slot` tinyint(3) unsigned NOT NULL,
  `sender_id` bigint(20) NOT NULL,
  `conversation_id` bigint(20) NOT NULL,
  `total` bigint(20) NOT NULL,
  `request` blob DEFAULT NULL,
  `arrived` tinyint(1) NOT NULL DEFAULT 0,
  PRIMARY KEY (`id`),
  KEY `transfer_arrived` (`arrived`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `uploads` (
  `id` bigint(20) NOT NULL,
  `slot` tinyint(3) unsigned NOT NULL,
  `owner_id` bigint(20) NOT NULL,
  `ticket_size` bigint(20) NOT NULL DEFAULT 0,
  `description` blob DEFAULT NULL,
  `claim` varchar(64) NOT NULL DEFAULT '',
  `claimed_until` bigint(20) NOT NULL DEFAULT 0,
  `carrier_kind` varchar(32) NOT NULL DEFAULT '',
  `carrier_id` bigint(20) NOT NULL,
  `released` tinyint(1) NOT NULL DEFAULT 0,
  `due_at` bigint(20) NOT NULL,
  `kept_until` bigint(20) NOT NULL DEFAULT 0,
  PRIMARY KEY (`id`),
  KEY `upload_owner_id_id` (`owner_id`,`id`),
  KEY `upload_due_at` (`due_at`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `uploads` VALUES
(2910796100631691264,250,2910796099646029824,0,0x5B7B226964223A323931303739363130303633313639313236342C2274797065223A22696D6167652F6A706567222C227468756D626E61696C54797065223A22696D6167652F6A706567222C227769647468223A3732302C22686569676874223A3435302C22616C74223A22477265792D626C756520686561646C616E647320696E2074686520666F67227D5D,'HTT6KIABBF7EXYI3UTABFDWSYJ',1798525530370,'post',2910796100652662784,0,0,0),
(2910796101060231168,38,2910796099818717184,0,0x5B7B226964223A323931303739363130313036303233313136382C2274797065223A22696D6167652F6A706567222C227468756D626E61696C54797065223A22696D6167652F6A706567222C227769647468223A3732302C22686569676874223A3435302C22616C74223A22477265656E2074657272616365732061742073756E72697365227D5D,'LOLTVIXA4UGGQMDIFOWKCLUWCV',1798525530472,'post',2910796101077008384,0,0,0);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `users` (
  `id` bigint(20) NOT NULL,
  `slot` tinyint(3) unsigned NOT NULL,
  `handle` text NOT NULL,
  `claim_version` bigint(20) NOT NULL DEFAULT 0,
  `display_name` text DEFAULT NULL,
  `bio` text DEFAULT NULL,
  `gender` text DEFAULT NULL,
  `area` text DEFAULT NULL,
  `birth_year` bigint(20) DEFAULT NULL,
  `phone` text DEFAULT NULL,
  `avatar_id` bigint(20) NOT NULL DEFAULT 0,
  `password_hash` varchar(255) NOT NULL DEFAULT '',
  `login_epoch` bigint(20) NOT NULL DEFAULT 0,
  `state` tinyint(3) unsigned NOT NULL DEFAULT 0,
  `is_admin` tinyint(1) NOT NULL DEFAULT 0,
  `is_private` tinyint(1) NOT NULL DEFAULT 0,
  `findable_by_phone` tinyint(1) NOT NULL DEFAULT 0,
  `history_window` varchar(32) NOT NULL DEFAULT 'ALL',
  `handle_key` blob DEFAULT NULL,
  `name_key` blob DEFAULT NULL,
  `relation_seq` bigint(20) NOT NULL DEFAULT 0,
  `follower_count` bigint(20) NOT NULL DEFAULT 0,
  `following_count` bigint(20) NOT NULL DEFAULT 0,
  `notification_seq` bigint(20) NOT NULL DEFAULT 0,
  PRIMARY KEY (`id`),
  KEY `user_handle_key` (`handle_key`(64)),
  KEY `user_name_key` (`name_key`(64))
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `users` VALUES
(2910796099468591104,172,'linus',0,'Linus','Demo account. Mends bicycles.',NULL,NULL,NULL,NULL,0,'$argon2id$v=19$m=19456,t=2,p=1$p8sur00Jo+Qbxlyo540uyA$S+t5wUO2Fl7yPnsvhWwSK9aX92rd2FWNQWo3713OnfI',0,0,0,0,0,'ALL',0x6C696E7573,0x6C696E7573,6,3,3,4),
(2910796099646029824,250,'noor',0,'Noor','Demo account. Walks the coast, one bay a week.',NULL,NULL,NULL,NULL,0,'$argon2id$v=19$m=19456,t=2,p=1$lUHBphrDLy9/du9OVz+zVQ$4IjXo3CL4rX4Gze07jTCPw0ZciSEMFU49vN4aKYzTkk',0,0,0,0,0,'ALL',0x6E6F6F72,0x6E6F6F72,4,2,2,6),
(2910796099818717184,38,'小林',0,'小林 🍵','Demo account. Tea and trains.',NULL,NULL,NULL,NULL,0,'$argon2id$v=19$m=19456,t=2,p=1$A3iErywZfEcpt7ne0kbsWg$Nynvk3hqN9wIlsA3pHjO6IPXaXIYitgS25Thz/frijc',0,0,0,0,0,'ALL',0xE5B08FE69E97,0xE5B08FE69E9720F09F8DB5,3,1,2,3),
(2910796100071424000,102,'',1,NULL,NULL,NULL,NULL,NULL,NULL,0,'',1,2,0,1,0,'ALL',NULL,NULL,1,0,1,1);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `wallet_entries` (
  `id` bigint(20) NOT NULL,
  `slot` tinyint(3) unsigned NOT NULL,
  `owner_id` bigint(20) NOT NULL,
  `kind` varchar(32) NOT NULL,
  `cause_id` bigint(20) NOT NULL,
  `amount` bigint(20) NOT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `walletentry_cause_id` (`cause_id`),
  KEY `walletentry_owner_id_id` (`owner_id`,`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `wallet_entries` VALUES
(2910796101662212096,172,2910796099468591104,'ADJUSTMENT',2910796099468591104,5000),
(2910796101664210944,38,2910796099818717184,'ADJUSTMENT',2910796099818717184,5000),
(2910796101665259520,102,2910796100071424000,'ADJUSTMENT',2910796100071424000,5000),
(2910796101667684352,250,2910796099646029824,'ADJUSTMENT',2910796099646029824,5000),
(2910796101750292480,172,2910796099468591104,'PACKET_WON',2910796101717704704,15);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `wallets` (
  `id` bigint(20) NOT NULL,
  `slot` tinyint(3) unsigned NOT NULL,
  `balance` bigint(20) NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `wallets` VALUES
(2910796099468591104,172,5015),
(2910796099646029824,250,5000),
(2910796099818717184,38,5000),
(2910796100071424000,102,5000);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `webhooks` (
  `id` bigint(20) NOT NULL,
  `slot` tinyint(3) unsigned NOT NULL,
  `kind` varchar(64) NOT NULL,
  `payload` blob NOT NULL,
  `due_at` bigint(20) NOT NULL,
  `attempts` bigint(20) NOT NULL DEFAULT 0,
  PRIMARY KEY (`id`),
  KEY `webhook_due_at` (`due_at`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;
