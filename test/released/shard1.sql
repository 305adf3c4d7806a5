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
('a3b7f87e622495b831700fd290b5d1d9',163,2909780849717723136,0),
('e771404fea7117cdb92e26b30f542e60',231,2909780849949523968,0);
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
INSERT INTO `comments` VALUES
(2909780851957481472,163,2909780851928121344,2909780849949523968,0,0,'Save me the crust.',NULL,NULL,0,0),
(2909780851961675776,163,2909780851928121344,2909780849717723136,2909780851957481472,2909780849949523968,'Too late.',NULL,NULL,0,0),
(2909780852034093056,231,2909780852008927232,2909780849717723136,0,0,'Have you tried negotiating?',NULL,NULL,0,0),
(2909780852046675968,231,2909780852008927232,2909780849949523968,2909780852034093056,2909780849717723136,'They have a better lawyer.',NULL,NULL,0,0),
(2909780852502740992,163,2909780852485963776,2909780850078580736,0,0,'In, if someone else ties the knots.',NULL,NULL,0,0);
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
(2909780852579352576,231,2909780849949523968,'Thursday climbers',2909780852579352576,0,4,3,0,2909780852608712705,2909780852608712706);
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
(2909780852519518208,163,2909780849717723136,8224435227613202406,6743599396573095562,'post','post_m3uv85c2wnb4',NULL);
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
(163,2909780851932315648,2909780851928121344,2909780849949523968),
(163,2909780851936509952,2909780851928121344,2909780850078580736),
(163,2909780851940704256,2909780851928121344,2909780850357403648),
(231,2909780852017315840,2909780852008927232,2909780849717723136),
(231,2909780852029898752,2909780852008927232,2909780850209882112),
(231,2909780852063453184,2909780852059258880,2909780850078580736),
(163,2909780852498546688,2909780852485963776,2909780850078580736);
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
(9899328703889063,163,2909780849717723136,0x00232B6312CBBEA7B245B358559E83E757D4F420CA9A5D3E60FC1BF28D3A40D3,'demo',1798283415686),
(873242685295155011,231,2909780849949523968,0x0C1E61987B9057431E8BE2BF5F4D594C7C70653F76FF79142894B367B69AC387,'demo',1798283415741),
(7977536280779615923,163,2909780849717723136,0x6EB5E6FB06912EB31157F719BF91C52B6A55D4A7DE476F738FDAE97578DA2671,'Go-http-client/1.1',1798283416692);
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
(2909780852579352577,231,2909780852579352576,2909780849949523968,0,1,3,3,0,0),
(2909780852579352578,231,2909780852579352576,2909780849717723136,0,1,0,0,0,0),
(2909780852579352579,231,2909780852579352576,2909780850078580736,0,1,0,0,0,0),
(2909780852579352580,231,2909780852579352576,2909780850209882112,0,1,2,2,0,0);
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
(2909780852587741184,231,2909780852579352576,1,2909780849949523968,'Seven o\'clock at the wall?',NULL,0,'Seven o\'clock at the wall?',0),
(2909780852600324096,231,2909780852579352576,2,2909780850209882112,'I will bring chalk.',NULL,0,'I will bring chalk.',0),
(2909780852608712705,231,2909780852579352576,3,2909780849949523968,'Tea afterwards is on me',NULL,2909780852608712704,'demo',0);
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
(2909780852649541632,163,2909780849717723136,1,'FOLLOWED',2909780849949523968,0,0,0),
(2909780852650655744,231,2909780849949523968,1,'FOLLOWED',2909780849717723136,0,0,0),
(2909780852654850048,231,2909780849949523968,2,'FOLLOWED',2909780850078580736,0,0,0),
(2909780852654850049,231,2909780849949523968,3,'FOLLOWED',2909780850209882112,0,0,0),
(2909780852674707456,163,2909780849717723136,2,'FOLLOWED',2909780850078580736,0,0,0),
(2909780852674707457,163,2909780849717723136,3,'FOLLOWED',2909780850357403648,0,0,0),
(2909780852674707458,163,2909780849717723136,4,'FOLLOWED',2909780850685607936,0,0,0),
(2909780852684210176,231,2909780849949523968,4,'COMMENT_REPLIED',2909780849717723136,2909780851928121344,2909780851961675776,0),
(2909780852687290368,163,2909780849717723136,5,'POST_LIKED',2909780849949523968,2909780851928121344,0,0),
(2909780852687290369,163,2909780849717723136,6,'POST_LIKED',2909780850078580736,2909780851928121344,0,0),
(2909780852687290370,163,2909780849717723136,7,'POST_LIKED',2909780850357403648,2909780851928121344,0,0),
(2909780852687290371,163,2909780849717723136,8,'POST_COMMENTED',2909780849949523968,2909780851928121344,2909780851957481472,0),
(2909780852687290372,163,2909780849717723136,9,'COMMENT_REPLIED',2909780849949523968,2909780852008927232,2909780852046675968,0),
(2909780852696793088,231,2909780849949523968,5,'POST_LIKED',2909780849717723136,2909780852008927232,0,0),
(2909780852696793089,231,2909780849949523968,6,'POST_LIKED',2909780850209882112,2909780852008927232,0,0),
(2909780852696793090,231,2909780849949523968,7,'POST_COMMENTED',2909780849717723136,2909780852008927232,2909780852034093056,0),
(2909780852699873280,163,2909780849717723136,10,'POST_LIKED',2909780850078580736,2909780852485963776,0,0),
(2909780852717764608,231,2909780849949523968,8,'POST_LIKED',2909780850078580736,2909780852059258880,0,0),
(2909780852725039104,163,2909780849717723136,11,'POST_COMMENTED',2909780850078580736,2909780852485963776,2909780852502740992,0),
(2909780852725039105,163,2909780849717723136,12,'MENTIONED',2909780850078580736,2909780851894714368,0,0);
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
(2909780852617101312,231,2909780852608712704,2909780850078580736,0,33,1);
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
(2909780852608712704,231,2909780852604518400,2909780849949523968,2909780852579352576,2909780852608712705,888,1,0x5B33332C3135392C31332C3638335D,1,1798369816375,'',0,0);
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
(245,2,4,4,2909780850704728064,2909780850763448320,2909780849717723136,2909780849949523968),
(41,1,0,4,0,2909780850911100928,2909780849717723136,2909780850357403648),
(175,1,0,4,0,2909780850967822336,2909780849717723136,2909780850685607936),
(205,2,4,4,2909780850787958784,2909780850850873344,2909780849949523968,2909780850078580736),
(95,2,4,4,2909780850807128064,2909780850886819840,2909780849949523968,2909780850209882112),
(191,2,4,4,2909780850867421184,2909780850934530048,2909780850078580736,2909780850357403648),
(63,1,8,0,2909780850953404416,0,2909780850357403648,2909780850685607936);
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
(1,0,'byv7qqn5',1,2,1,0x4D334B415A524449525749553634485244495543374256483653,0,0,NULL);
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
(2909780851916652544,231,2909780849949523968,'',NULL,NULL,NULL,NULL,2909780851484950528,2909780850209882112,'PUBLIC','','EVERYONE','EVERYONE',0,0,0,0,0,0),
(2909780851928121344,163,2909780849717723136,'First loaf that rose. The secret was to stop looking at it.',NULL,NULL,NULL,NULL,0,0,'PUBLIC','','EVERYONE','EVERYONE',0,0,3,2,0,5),
(2909780852008927232,231,2909780849949523968,'Tomato count: 3. Pigeon count: 4.',NULL,NULL,NULL,NULL,0,0,'FRIENDS','','MUTUAL_FRIENDS','EVERYONE',0,0,2,2,0,4),
(2909780852059258880,231,2909780849949523968,'Ada\'s surprise party is on Saturday. She cannot see this post.',NULL,NULL,NULL,NULL,0,0,'FRIENDS_EXCEPT',0x28619E4421A8C000,'EVERYONE','EVERYONE',0,0,1,0,0,1),
(2909780852070727680,163,2909780849717723136,'Note to self: why is everyone busy on Saturday?',NULL,NULL,NULL,NULL,0,0,'ONLY_ME','','EVERYONE','EVERYONE',0,0,0,0,0,0),
(2909780852485963776,163,2909780849717723136,'Climbing on Thursday, who is in?',NULL,0x5B7B226964223A323930393738303835323434343032303733362C2274797065223A22696D6167652F6A706567222C227468756D626E61696C54797065223A22696D6167652F6A706567222C227769647468223A3732302C22686569676874223A3435302C22616C74223A22507572706C6520726964676573206174206475736B227D5D,NULL,NULL,0,0,'FRIENDS','','EVERYONE','EVERYONE',0,0,1,1,0,2);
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
('08319e52b5bbae11caf4a36cb64f20eb',231,'7ddd0340cf9dbabfcba494646fa55842',2909780852604518400),
('7eb17fc596af9b65b699c812fad9b68b',231,'83f51ca3c69768ffc2957a5627fbf676',2909780852587741184),
('855122f31673727ded9a38646323c394',231,'ca1eb8dbd4732d0d876fecd0a3528892',2909780852608712705),
('f3e42d4cd83720342ed4ed4760607eeb',231,'c4296d5ca89d2b0906f3b0e25e6e375d',2909780852600324096);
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
(2909780850707578880,163,2909780849717723136,1,2909780849949523968,'FOLLOWING',1),
(2909780850708692992,231,2909780849949523968,1,2909780849717723136,'FOLLOWERS',1),
(2909780850724356096,163,2909780849717723136,2,2909780850078580736,'FOLLOWING',1),
(2909780850741133312,163,2909780849717723136,3,2909780850209882112,'FOLLOWING',1),
(2909780850766299136,163,2909780849717723136,4,2909780849949523968,'FOLLOWERS',1),
(2909780850767413248,231,2909780849949523968,2,2909780849717723136,'FOLLOWING',1),
(2909780850796773376,231,2909780849949523968,3,2909780850078580736,'FOLLOWING',1),
(2909780850817744896,231,2909780849949523968,4,2909780850209882112,'FOLLOWING',1),
(2909780850833408000,163,2909780849717723136,5,2909780850078580736,'FOLLOWERS',1),
(2909780850855493632,231,2909780849949523968,5,2909780850078580736,'FOLLOWERS',1),
(2909780850897436672,231,2909780849949523968,6,2909780850209882112,'FOLLOWERS',1),
(2909780850917294080,163,2909780849717723136,6,2909780850357403648,'FOLLOWERS',1),
(2909780850971820032,163,2909780849717723136,7,2909780850685607936,'FOLLOWERS',1);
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
(163,2,5,2909780850704728064,2909780850763448320,2909780850763448320,0,0,0,0,2909780849717723136,2909780849949523968),
(163,2,5,2909780850721259520,2909780850830311424,2909780850830311424,0,0,0,0,2909780849717723136,2909780850078580736),
(163,1,4,2909780850738233344,0,0,0,0,0,0,2909780849717723136,2909780850209882112),
(163,1,1,0,2909780850911100928,0,0,0,0,0,2909780849717723136,2909780850357403648),
(163,1,1,0,2909780850967822336,0,0,0,0,0,2909780849717723136,2909780850685607936),
(231,2,5,2909780850763448320,2909780850704728064,2909780850763448320,0,0,0,0,2909780849949523968,2909780849717723136),
(231,2,5,2909780850787958784,2909780850850873344,2909780850850873344,0,0,0,0,2909780849949523968,2909780850078580736),
(231,2,5,2909780850807128064,2909780850886819840,2909780850886819840,0,0,0,0,2909780849949523968,2909780850209882112);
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
(2909780851916652544,231,2909780849949523968,2909780851484950528);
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
(2909780852511129600,163,2909780849717723136,'https://example.com/sourdough',0);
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
(2909780852604518400,231,2909780849949523968,2909780852579352576,888,NULL,1);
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
(2909780852444020736,163,2909780849717723136,0,0x5B7B226964223A323930393738303835323434343032303733362C2274797065223A22696D6167652F6A706567222C227468756D626E61696C54797065223A22696D6167652F6A706567222C227769647468223A3732302C22686569676874223A3435302C22616C74223A22507572706C6520726964676573206174206475736B227D5D,'C5HDJX3Y4336HQ3WAOW4VHZE6Z',1798283476345,'post',2909780852485963776,0,0,0);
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
(2909780849717723136,163,'ada',0,'Ada','Demo account. Bakes, climbs, forgets umbrellas.',NULL,NULL,NULL,NULL,0,'$argon2id$v=19$m=19456,t=2,p=1$iHg/Kn4GYD/lIAmR8MDQxQ$NLSIQd81ip008ZP3yOXkBL1PBtiJtzR136jEDXyRU2k',0,0,0,0,0,'ALL',0x616461,0x616461,7,4,3,12),
(2909780849949523968,231,'grace',0,'Grace','Demo account. Grows tomatoes on a windy balcony.',NULL,NULL,NULL,NULL,0,'$argon2id$v=19$m=19456,t=2,p=1$3YCWKxODVUlkpslJU7mZ8g$vtJtuWTEbWi8KAr9t0wSLRTUIOZWAmxMQzqDr//onlg',0,0,0,0,0,'ALL',0x6772616365,0x6772616365,6,3,3,8);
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
(2909780852533215232,231,2909780849949523968,'ADJUSTMENT',2909780849949523968,5000),
(2909780852548878336,163,2909780849717723136,'ADJUSTMENT',2909780849717723136,5000),
(2909780852604518401,231,2909780849949523968,'PACKET_SENT',2909780852604518400,-888);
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
(2909780849717723136,163,5000),
(2909780849949523968,231,4112);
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
