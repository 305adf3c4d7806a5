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
('a3b7f87e622495b831700fd290b5d1d9',163,2909786755071262720,0),
('e771404fea7117cdb92e26b30f542e60',231,2909786755399532544,0);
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
INSERT INTO `comments` VALUES
(2909786757751422976,163,2909786757726257152,2909786755399532544,0,0,'Save me the crust.',NULL,NULL,0,0),
(2909786757772394496,163,2909786757726257152,2909786755071262720,2909786757751422976,2909786755399532544,'Too late.',NULL,NULL,0,0),
(2909786757853200384,231,2909786757815451648,2909786755071262720,0,0,'Have you tried negotiating?',NULL,NULL,0,0),
(2909786757890949120,231,2909786757815451648,2909786755399532544,2909786757853200384,2909786755071262720,'They have a better lawyer.',NULL,NULL,0,0),
(2909786758414123008,163,2909786758405734400,2909786755583115264,0,0,'In, if someone else ties the knots.',NULL,NULL,0,0);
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
(2909786758453018624,233,0,NULL,2909786755071262720,2909786755583115264,2,2,0,2909786758469795840,2909786758469795841),
(2909786758473957376,231,2909786755399532544,'Thursday climbers',2909786758473957376,0,4,3,0,2909786758532677633,2909786758532677634);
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
INSERT INTO `favorites` VALUES
(2909786758422511616,163,2909786755071262720,8224435227613202406,5290810294116649776,'post','post_m3uxbid3puyo',NULL);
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
(1,0,1,'2026-12-26 11:33:49'),
(2,20261226112844,1,'2026-12-26 11:33:49');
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
(163,2909786757730451456,2909786757726257152,2909786755399532544),
(163,2909786757738840064,2909786757726257152,2909786755583115264),
(163,2909786757747228672,2909786757726257152,2909786755916464128),
(231,2909786757836423168,2909786757815451648,2909786755071262720),
(231,2909786757849006080,2909786757815451648,2909786755739582464),
(231,2909786757916114944,2909786757899337728,2909786755583115264),
(163,2909786758409928704,2909786758405734400,2909786755583115264);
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
(3733690649266476968,231,2909786755399532544,0x33D0BBDD129297A8A5570514B8F16F6D19823A202A66CE0869EF1D8233C29F25,'demo',1798284823710),
(3957117671755543957,163,2909786755071262720,0x36EA818E8766B5953DEF68C6E07C7909248408D84B0BC892C22CF5C1511A3FB7,'Go-http-client/1.1',1798284824775),
(7233211878957706985,163,2909786755071262720,0xE46187E1766C2EE985178F94F012E7DC20F3A4760E17D0E14E5ADF49684A0C53,'demo',1798284823632);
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
(2909786758453018625,233,2909786758453018624,2909786755583115264,2909786755071262720,1,2,2,1,1),
(2909786758453018626,233,2909786758453018624,2909786755071262720,2909786755583115264,1,1,1,2,2),
(2909786758473957377,231,2909786758473957376,2909786755399532544,0,1,3,3,0,0),
(2909786758473957378,231,2909786758473957376,2909786755071262720,0,1,0,0,0,0),
(2909786758473957379,231,2909786758473957376,2909786755583115264,0,1,0,0,0,0),
(2909786758473957380,231,2909786758473957376,2909786755739582464,0,1,2,2,0,0);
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
(2909786758457212928,233,2909786758453018624,1,2909786755071262720,'Is it meant to make that noise?',NULL,0,'Is it meant to make that noise?',0),
(2909786758469795840,233,2909786758453018624,2,2909786755583115264,'Only uphill. Bring it round tomorrow.',NULL,0,'Only uphill. Bring it round tomorrow.',0),
(2909786758478151680,231,2909786758473957376,1,2909786755399532544,'Seven o\'clock at the wall?',NULL,0,'Seven o\'clock at the wall?',0),
(2909786758499123200,231,2909786758473957376,2,2909786755739582464,'I will bring chalk.',NULL,0,'I will bring chalk.',0),
(2909786758532677633,231,2909786758473957376,3,2909786755399532544,'Tea afterwards is on me',NULL,2909786758532677632,'demo',0);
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
(1,0,1798284824492);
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
(2909786758607060992,163,2909786755071262720,1,'FOLLOWED',2909786755399532544,0,0,0),
(2909786758608175104,231,2909786755399532544,1,'FOLLOWED',2909786755071262720,0,0,0),
(2909786758612369408,231,2909786755399532544,2,'FOLLOWED',2909786755583115264,0,0,0),
(2909786758612369409,231,2909786755399532544,3,'FOLLOWED',2909786755739582464,0,0,0),
(2909786758615449600,163,2909786755071262720,2,'FOLLOWED',2909786755583115264,0,0,0),
(2909786758615449601,163,2909786755071262720,3,'FOLLOWED',2909786755916464128,0,0,0),
(2909786758615449602,163,2909786755071262720,4,'FOLLOWED',2909786756139810816,0,0,0),
(2909786758644809728,163,2909786755071262720,5,'POST_LIKED',2909786755399532544,2909786757726257152,0,0),
(2909786758644809729,163,2909786755071262720,6,'POST_LIKED',2909786755583115264,2909786757726257152,0,0),
(2909786758644809730,163,2909786755071262720,7,'POST_LIKED',2909786755916464128,2909786757726257152,0,0),
(2909786758644809731,163,2909786755071262720,8,'POST_COMMENTED',2909786755399532544,2909786757726257152,2909786757751422976,0),
(2909786758644809732,163,2909786755071262720,9,'COMMENT_REPLIED',2909786755399532544,2909786757815451648,2909786757890949120,0),
(2909786758645923840,231,2909786755399532544,4,'COMMENT_REPLIED',2909786755071262720,2909786757726257152,2909786757772394496,0),
(2909786758654312448,231,2909786755399532544,5,'POST_LIKED',2909786755071262720,2909786757815451648,0,0),
(2909786758654312449,231,2909786755399532544,6,'POST_LIKED',2909786755739582464,2909786757815451648,0,0),
(2909786758654312450,231,2909786755399532544,7,'POST_COMMENTED',2909786755071262720,2909786757815451648,2909786757853200384,0),
(2909786758654312451,231,2909786755399532544,8,'POST_LIKED',2909786755583115264,2909786757899337728,0,0),
(2909786758674169856,163,2909786755071262720,10,'POST_LIKED',2909786755583115264,2909786758405734400,0,0),
(2909786758674169857,163,2909786755071262720,11,'POST_COMMENTED',2909786755583115264,2909786758405734400,2909786758414123008,0),
(2909786758674169858,163,2909786755071262720,12,'MENTIONED',2909786755583115264,2909786757692850176,0,0);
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
INSERT INTO `packet_claims` VALUES
(2909786758541066240,231,2909786758532677632,2909786755583115264,0,64,1);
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
INSERT INTO `packets` VALUES
(2909786758532677632,231,2909786758524289024,2909786755399532544,2909786758473957376,2909786758532677633,888,1,0x5B36342C3432362C3235372C3134315D,1,1798371224457,'',0,0);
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
(233,2,4,4,2909786756225843200,2909786756402003968,2909786755071262720,2909786755583115264),
(67,1,0,4,0,2909786756655136768,2909786755071262720,2909786756139810816),
(87,2,4,4,2909786756319920128,2909786756433166336,2909786755399532544,2909786755583115264),
(95,1,8,0,2909786756613652480,0,2909786755916464128,2909786756139810816);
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
(1,0,'nlpt3lnw',1,2,1,0x3242323537574B333442484E53585A4E4F354C474C4B34475436,0,0,NULL);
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
(2909786757714788352,231,2909786755399532544,'',NULL,NULL,NULL,NULL,2909786757157257216,2909786755739582464,'PUBLIC','','EVERYONE','EVERYONE',0,0,0,0,0,0),
(2909786757726257152,163,2909786755071262720,'First loaf that rose. The secret was to stop looking at it.',NULL,NULL,NULL,NULL,0,0,'PUBLIC','','EVERYONE','EVERYONE',0,0,3,2,0,5),
(2909786757815451648,231,2909786755399532544,'Tomato count: 3. Pigeon count: 4.',NULL,NULL,NULL,NULL,0,0,'FRIENDS','','MUTUAL_FRIENDS','EVERYONE',0,0,2,2,0,4),
(2909786757899337728,231,2909786755399532544,'Ada\'s surprise party is on Saturday. She cannot see this post.',NULL,NULL,NULL,NULL,0,0,'FRIENDS_EXCEPT',0x2861A3A31428C000,'EVERYONE','EVERYONE',0,0,1,0,0,1),
(2909786757931778048,163,2909786755071262720,'Note to self: why is everyone busy on Saturday?',NULL,NULL,NULL,NULL,0,0,'ONLY_ME','','EVERYONE','EVERYONE',0,0,0,0,0,0),
(2909786758405734400,163,2909786755071262720,'Climbing on Thursday, who is in?',NULL,0x5B7B226964223A323930393738363735383330303837363830302C2274797065223A22696D6167652F6A706567222C227468756D626E61696C54797065223A22696D6167652F6A706567222C227769647468223A3732302C22686569676874223A3435302C22616C74223A22507572706C6520726964676573206174206475736B227D5D,NULL,NULL,0,0,'FRIENDS','','EVERYONE','EVERYONE',0,0,1,1,0,2);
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
('01d6f60999df9f983ba5b3e1f67da1a3',233,'f3d6a0870c63a2455d4ed6c426b49abd',2909786758457212928),
('2bed3bec9bac4a9eecf65133183ef528',233,'6f415a47a9f91614c3f606b2fcf262b0',2909786758469795840),
('5b8b74642fda0fa2b53ebfd71cedd86c',231,'83f51ca3c69768ffc2957a5627fbf676',2909786758478151680),
('d62c05e392a5c5f1e3c6addff31d3fa1',231,'9c8a47f3a58158dbcd554888be0f1ca3',2909786758524289024),
('e3de2a09e5752ed9a9aae74f0d9da063',231,'c4296d5ca89d2b0906f3b0e25e6e375d',2909786758499123200),
('f3a9ff77b6e105f5cbe8395a75cc9b9f',231,'f62ec6fee08f4b8b138ec8b7a4978449',2909786758532677633);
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
(2909786756191141888,163,2909786755071262720,1,2909786755399532544,'FOLLOWING',1),
(2909786756192256000,231,2909786755399532544,1,2909786755071262720,'FOLLOWERS',1),
(2909786756228890624,163,2909786755071262720,2,2909786755583115264,'FOLLOWING',1),
(2909786756258250752,163,2909786755071262720,3,2909786755739582464,'FOLLOWING',1),
(2909786756291805184,163,2909786755071262720,4,2909786755399532544,'FOLLOWERS',1),
(2909786756292919296,231,2909786755399532544,2,2909786755071262720,'FOLLOWING',1),
(2909786756343250944,231,2909786755399532544,3,2909786755583115264,'FOLLOWING',1),
(2909786756360028160,231,2909786755399532544,4,2909786755739582464,'FOLLOWING',1),
(2909786756409245696,163,2909786755071262720,5,2909786755583115264,'FOLLOWERS',1),
(2909786756443914240,231,2909786755399532544,5,2909786755583115264,'FOLLOWERS',1),
(2909786756536188928,231,2909786755399532544,6,2909786755739582464,'FOLLOWERS',1),
(2909786756564434944,163,2909786755071262720,6,2909786755916464128,'FOLLOWERS',1),
(2909786756660903936,163,2909786755071262720,7,2909786756139810816,'FOLLOWERS',1);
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
(163,2,5,2909786756175396864,2909786756276060160,2909786756276060160,0,0,0,0,2909786755071262720,2909786755399532544),
(163,2,5,2909786756225843200,2909786756402003968,2909786756402003968,0,0,0,0,2909786755071262720,2909786755583115264),
(163,1,4,2909786756241358848,0,0,0,0,0,0,2909786755071262720,2909786755739582464),
(163,1,1,0,2909786756562714624,0,0,0,0,0,2909786755071262720,2909786755916464128),
(163,1,1,0,2909786756655136768,0,0,0,0,0,2909786755071262720,2909786756139810816),
(231,2,5,2909786756276060160,2909786756175396864,2909786756276060160,0,0,0,0,2909786755399532544,2909786755071262720),
(231,2,5,2909786756319920128,2909786756433166336,2909786756433166336,0,0,0,0,2909786755399532544,2909786755583115264),
(231,2,5,2909786756352573440,2909786756520345600,2909786756520345600,0,0,0,0,2909786755399532544,2909786755739582464);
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
INSERT INTO `shares` VALUES
(2909786757714788352,231,2909786755399532544,2909786757157257216);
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
INSERT INTO `short_links` VALUES
(2909786758418317312,163,2909786755071262720,'https://example.com/sourdough',0);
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
INSERT INTO `transfers` VALUES
(2909786758524289024,231,2909786755399532544,2909786758473957376,888,NULL,1);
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
(2909786758300876800,163,2909786755071262720,0,0x5B7B226964223A323930393738363735383330303837363830302C2274797065223A22696D6167652F6A706567222C227468756D626E61696C54797065223A22696D6167652F6A706567222C227769647468223A3732302C22686569676874223A3435302C22616C74223A22507572706C6520726964676573206174206475736B227D5D,'UL6DQI37UDSE5F3W5RWUDPDWGI',1798284884423,'post',2909786758405734400,0,0,0);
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
(2909786755071262720,163,'ada',0,'Ada','Demo account. Bakes, climbs, forgets umbrellas.',NULL,NULL,NULL,NULL,0,'$argon2id$v=19$m=19456,t=2,p=1$lQH1ip2APnu1sDngX/PUcQ$8E6NTdUktUGJmivbGCy8xymHnXvx3btDGawmSoi21KQ',0,0,0,0,0,'ALL',0x616461,0x616461,7,4,3,12),
(2909786755399532544,231,'grace',0,'Grace','Demo account. Grows tomatoes on a windy balcony.',NULL,NULL,NULL,NULL,0,'$argon2id$v=19$m=19456,t=2,p=1$wIwMgaVgli43LvM9rw2ZoA$bMG3cHylV3E13T/0H+deOQ2lhEKFonQ+ZvqDgOT1DKM',0,0,0,0,0,'ALL',0x6772616365,0x6772616365,6,3,3,8);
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
(2909786758426705920,163,2909786755071262720,'ADJUSTMENT',2909786755071262720,5000),
(2909786758432014336,231,2909786755399532544,'ADJUSTMENT',2909786755399532544,5000),
(2909786758524289025,231,2909786755399532544,'PACKET_SENT',2909786758524289024,-888);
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
(2909786755071262720,163,5000),
(2909786755399532544,231,4112);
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
