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
('263ec1b41da58f1d4469a66828b953a0',38,2909780850357403648,0),
('66932b5107ee8bf8a6c0a58ffb798357',102,2909780850685607936,0),
('ac07320479e87eee83a4c01ab0b851c1',172,2909780850078580736,0),
('fa5aafca7ff63537da3d120cef79e410',250,2909780850209882112,0);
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
  KEY `comment_reply_to_id` (`reply_to_id`)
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
INSERT INTO `conversations` VALUES
(2909780852558364672,230,0,NULL,2909780849717723136,2909780850078580736,2,2,0,2909780852570947584,2909780852570947585);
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
(1,0,1,'2026-12-26 11:10:17'),
(2,20261226103928,1,'2026-12-26 11:10:17');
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
(250,2909780851497533440,2909780851484950528,2909780849717723136),
(250,2909780851505922048,2909780851484950528,2909780849949523968),
(38,2909780851879936000,2909780851871547392,2909780850078580736),
(172,2909780851978600448,2909780851974406144,2909780850357403648),
(250,2909780851996655616,2909780851992461312,2909780849949523968);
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
(1611026410824957976,250,2909780850209882112,0x965B83FC2CD580186312BD02CF7A4E14AE4A02419289F960F32250050E60A89F,'demo',1798283415803),
(1620393230422609078,38,2909780850357403648,0x967CCB0ECFF08CB64781DCD8948D4CF30342E86B65D8CF72B09B2419C7AC1656,'demo',1798283415839),
(2955075176228399887,172,2909780850078580736,0x290289375398AB0F9DA759057393BF9266DC1881384A13C0964646C9B4E5F09B,'demo',1798283415772),
(6726082028679833805,102,2909780850685607936,0x5D57D7F8018F68CD40B0BFD6F1140DABE48CDC905E360A6C1D75425295B7C4D6,'demo',1798283415917);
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
INSERT INTO `members` VALUES
(2909780852558364673,230,2909780852558364672,2909780850078580736,2909780849717723136,1,2,2,1,1),
(2909780852558364674,230,2909780852558364672,2909780849717723136,2909780850078580736,1,1,1,2,2);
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
INSERT INTO `messages` VALUES
(2909780852562558976,230,2909780852558364672,1,2909780849717723136,'Is it meant to make that noise?',NULL,0,'Is it meant to make that noise?',0),
(2909780852570947584,230,2909780852558364672,2,2909780850078580736,'Only uphill. Bring it round tomorrow.',NULL,0,'Only uphill. Bring it round tomorrow.',0);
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
(1,0,1798283416404);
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
(2909780852647493632,38,2909780850357403648,1,'FOLLOWED',2909780850078580736,0,0,0),
(2909780852648542208,102,2909780850685607936,1,'FOLLOW_REQUESTED',2909780850357403648,0,0,0),
(2909780852649689088,172,2909780850078580736,1,'FOLLOWED',2909780849717723136,0,0,0),
(2909780852650967040,250,2909780850209882112,1,'FOLLOWED',2909780849717723136,0,0,0),
(2909780852672659456,38,2909780850357403648,2,'POST_LIKED',2909780850078580736,2909780851871547392,0,0),
(2909780852674854912,172,2909780850078580736,2,'FOLLOWED',2909780849949523968,0,0,0),
(2909780852674854913,172,2909780850078580736,3,'FOLLOWED',2909780850357403648,0,0,0),
(2909780852676132864,250,2909780850209882112,2,'FOLLOWED',2909780849949523968,0,0,0),
(2909780852676132865,250,2909780850209882112,3,'POST_LIKED',2909780849717723136,2909780851484950528,0,0),
(2909780852676132866,250,2909780850209882112,4,'POST_LIKED',2909780849949523968,2909780851484950528,0,0),
(2909780852676132867,250,2909780850209882112,5,'POST_REPOSTED',2909780849949523968,2909780851916652544,0,0),
(2909780852687437824,172,2909780850078580736,4,'POST_LIKED',2909780850357403648,2909780851974406144,0,0),
(2909780852688715776,250,2909780850209882112,6,'POST_LIKED',2909780849949523968,2909780851992461312,0,0),
(2909780852693630976,38,2909780850357403648,3,'POST_REPOSTED',2909780850078580736,2909780851894714368,0,0);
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
(230,2,4,4,2909780850721259520,2909780850830311424,2909780849717723136,2909780850078580736),
(242,1,4,0,2909780850738233344,0,2909780849717723136,2909780850209882112);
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
(1,0,'byv7qqn5',0,2,1,0x4D334B415A524449525749553634485244495543374256483653,0,0,NULL);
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
(2909780851484950528,250,2909780850209882112,'Bay 14 of 52. Fog until noon, then seals. #coast',0x5B7B226B696E64223A2248415348544147222C227374617274223A34322C22656E64223A34382C2276616C7565223A22636F617374227D5D,0x5B7B226964223A323930393738303835313433383831333138342C2274797065223A22696D6167652F6A706567222C227468756D626E61696C54797065223A22696D6167652F6A706567222C227769647468223A3732302C22686569676874223A3435302C22616C74223A22477265792D626C756520686561646C616E647320696E2074686520666F67227D5D,NULL,NULL,0,0,'PUBLIC','','EVERYONE','EVERYONE',0,0,2,0,1,2),
(2909780851871547392,38,2909780850357403648,'今天的山 #trains #tea The 6:40 stops here for four minutes. Long enough for one cup.',0x5B7B226B696E64223A2248415348544147222C227374617274223A352C22656E64223A31322C2276616C7565223A22747261696E73227D2C7B226B696E64223A2248415348544147222C227374617274223A31332C22656E64223A31372C2276616C7565223A22746561227D5D,0x5B7B226964223A323930393738303835313835303537353837322C2274797065223A22696D6167652F6A706567222C227468756D626E61696C54797065223A22696D6167652F6A706567222C227769647468223A3732302C22686569676874223A3435302C22616C74223A22477265656E2074657272616365732061742073756E72697365227D5D,NULL,NULL,0,0,'PUBLIC','','EVERYONE','EVERYONE',0,0,1,0,1,1),
(2909780851894714368,172,2909780850078580736,'@ada, this is the line I told you about. #trains',0x5B7B226B696E64223A224D454E54494F4E222C227374617274223A302C22656E64223A342C2275736572223A323930393738303834393731373732333133367D2C7B226B696E64223A2248415348544147222C227374617274223A34312C22656E64223A34382C2276616C7565223A22747261696E73227D5D,NULL,NULL,NULL,2909780851871547392,2909780850357403648,'PUBLIC','','EVERYONE','EVERYONE',0,0,0,0,0,0),
(2909780851974406144,172,2909780850078580736,'Free to a good home: three left pedals.',NULL,NULL,NULL,NULL,0,0,'FOLLOWERS','','EVERYONE','EVERYONE',0,0,1,0,0,1),
(2909780851992461312,250,2909780850209882112,'Only friends see this: bay 15 is the one with the good café.',NULL,NULL,NULL,NULL,0,0,'FRIENDS','','EVERYONE','EVERYONE',0,0,1,0,0,1),
(2909780852087652352,172,2909780850078580736,'Your bicycle is ready, Ada. It no longer sings.',NULL,NULL,NULL,NULL,0,0,'SELECTED_FRIENDS',0x28619E4421A8C000,'EVERYONE','EVERYONE',0,0,0,0,0,0);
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
INSERT INTO `receipts` VALUES
('808d4389d1bebf21a849c8b7528a6375',230,'6f415a47a9f91614c3f606b2fcf262b0',2909780852570947584),
('f1c6014f9f02c46377cd563a3fd941ea',230,'f3d6a0870c63a2455d4ed6c426b49abd',2909780852562558976);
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
(2909780850724503552,172,2909780850078580736,1,2909780849717723136,'FOLLOWERS',1),
(2909780850742558720,250,2909780850209882112,1,2909780849717723136,'FOLLOWERS',1),
(2909780850791612416,172,2909780850078580736,2,2909780849949523968,'FOLLOWERS',1),
(2909780850818056192,250,2909780850209882112,2,2909780849949523968,'FOLLOWERS',1),
(2909780850833555456,172,2909780850078580736,3,2909780849717723136,'FOLLOWING',1),
(2909780850854526976,172,2909780850078580736,4,2909780849949523968,'FOLLOWING',1),
(2909780850869108736,38,2909780850357403648,1,2909780850078580736,'FOLLOWERS',1),
(2909780850871304192,172,2909780850078580736,5,2909780850357403648,'FOLLOWING',1),
(2909780850897747968,250,2909780850209882112,3,2909780849949523968,'FOLLOWING',1),
(2909780850915246080,38,2909780850357403648,2,2909780849717723136,'FOLLOWING',1),
(2909780850936217600,38,2909780850357403648,3,2909780850078580736,'FOLLOWING',1),
(2909780850938413056,172,2909780850078580736,6,2909780850357403648,'FOLLOWERS',1),
(2909780850970820608,102,2909780850685607936,1,2909780849717723136,'FOLLOWING',1);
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
(172,2,5,2909780850830311424,2909780850721259520,2909780850830311424,0,0,0,0,2909780850078580736,2909780849717723136),
(172,2,5,2909780850850873344,2909780850787958784,2909780850850873344,0,0,0,0,2909780850078580736,2909780849949523968),
(172,2,5,2909780850867421184,2909780850934530048,2909780850934530048,0,0,0,0,2909780850078580736,2909780850357403648),
(250,1,1,0,2909780850738233344,0,0,0,0,0,2909780850209882112,2909780849717723136),
(250,2,5,2909780850886819840,2909780850807128064,2909780850886819840,0,0,0,0,2909780850209882112,2909780849949523968),
(38,1,4,2909780850911100928,0,0,0,0,0,0,2909780850357403648,2909780849717723136),
(38,2,5,2909780850934530048,2909780850867421184,2909780850934530048,0,0,0,0,2909780850357403648,2909780850078580736),
(38,1,8,0,0,0,0,0,0,0,2909780850357403648,2909780850685607936),
(102,1,4,2909780850967822336,0,0,0,0,0,0,2909780850685607936,2909780849717723136),
(102,1,2,0,0,0,2909780850953404416,0,0,0,2909780850685607936,2909780850357403648);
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
(2909780851900907520,38,2909780851871547392,2909780851894714368),
(2909780851916963840,250,2909780851484950528,2909780851916652544);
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
(2909780851484950529,250,2576188317816293527,2909780851484950528),
(2909780851871547393,38,4479831992755710262,2909780851871547392),
(2909780851871547394,38,3023970469325749739,2909780851871547392),
(2909780851894714369,172,4479831992755710262,2909780851894714368);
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
(2909780851438813184,250,2909780850209882112,0,0x5B7B226964223A323930393738303835313433383831333138342C2274797065223A22696D6167652F6A706567222C227468756D626E61696C54797065223A22696D6167652F6A706567222C227769647468223A3732302C22686569676874223A3435302C22616C74223A22477265792D626C756520686561646C616E647320696E2074686520666F67227D5D,'AGNQ5542NW4U5U5QW4WGCKHHD6',1798283476103,'post',2909780851484950528,0,0,0),
(2909780851850575872,38,2909780850357403648,0,0x5B7B226964223A323930393738303835313835303537353837322C2274797065223A22696D6167652F6A706567222C227468756D626E61696C54797065223A22696D6167652F6A706567222C227769647468223A3732302C22686569676874223A3435302C22616C74223A22477265656E2074657272616365732061742073756E72697365227D5D,'BRWJ3HUAOULRYZZMFPWURWMCKP',1798283476199,'post',2909780851871547392,0,0,0);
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
(2909780850078580736,172,'linus',0,'Linus','Demo account. Mends bicycles.',NULL,NULL,NULL,NULL,0,'$argon2id$v=19$m=19456,t=2,p=1$SsXThHqB3wCuf2Oinc+gNw$DULHcWIfGrfqTJTrcQzTuHWVWqz9JlxipEZJZITqhPI',0,0,0,0,0,'ALL',0x6C696E7573,0x6C696E7573,6,3,3,4),
(2909780850209882112,250,'noor',0,'Noor','Demo account. Walks the coast, one bay a week.',NULL,NULL,NULL,NULL,0,'$argon2id$v=19$m=19456,t=2,p=1$z9mFX2Lk/U/J9RzJk9j1tQ$5rfV2KJ7cfNRMtLMPre+UGVOhbkQd3YrOlACpJIMJi0',0,0,0,0,0,'ALL',0x6E6F6F72,0x6E6F6F72,3,2,1,6),
(2909780850357403648,38,'小林',0,'小林 🍵','Demo account. Tea and trains.',NULL,NULL,NULL,NULL,0,'$argon2id$v=19$m=19456,t=2,p=1$9mgscaepW8BRGNJDqsE6fw$WART9agYroFxyqT2arLKWtKozAswNshJsDCmHtKX66U',0,0,0,0,0,'ALL',0xE5B08FE69E97,0xE5B08FE69E9720F09F8DB5,3,1,2,3),
(2909780850685607936,102,'ines',0,'Inês','Demo account, and a private one. Keeps bees.',NULL,NULL,NULL,NULL,0,'$argon2id$v=19$m=19456,t=2,p=1$yFf4Jefu8yTxFz/XDI4S8Q$+AuFYitlfOa/JJhpVOXMDcj6McEUI40Phe77HGViLKc',0,0,0,1,0,'ALL',0x696E6573,0x696EC3AA73,1,0,1,1);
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
(2909780852536442880,172,2909780850078580736,'ADJUSTMENT',2909780850078580736,5000),
(2909780852541915136,250,2909780850209882112,'ADJUSTMENT',2909780850209882112,5000),
(2909780852542636032,38,2909780850357403648,'ADJUSTMENT',2909780850357403648,5000),
(2909780852547878912,102,2909780850685607936,'ADJUSTMENT',2909780850685607936,5000),
(2909780852700020736,172,2909780850078580736,'PACKET_WON',2909780852617101312,33);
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
(2909780850078580736,172,5033),
(2909780850209882112,250,5000),
(2909780850357403648,38,5000),
(2909780850685607936,102,5000);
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
