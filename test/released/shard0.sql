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
('263ec1b41da58f1d4469a66828b953a0',38,2909786755916464128,0),
('66932b5107ee8bf8a6c0a58ffb798357',102,2909786756139810816,0),
('ac07320479e87eee83a4c01ab0b851c1',172,2909786755583115264,0),
('fa5aafca7ff63537da3d120cef79e410',250,2909786755739582464,0);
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
(1,0,1,'2026-12-26 11:33:48'),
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
(250,2909786757186617344,2909786757157257216,2909786755071262720),
(250,2909786757215977472,2909786757157257216,2909786755399532544),
(38,2909786757665488896,2909786757657100288,2909786755583115264),
(172,2909786757793513472,2909786757780930560,2909786755916464128),
(250,2909786757807374336,2909786757803180032,2909786755399532544);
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
(2684737829816142944,250,2909786755739582464,0x25421AD4F51C0C60CE37D16AC0F20546134DDFEC1369B0C9E1D4EB46ED2A1A2E,'demo',1798284823791),
(2723628502343068358,38,2909786755916464128,0xA5CC45B146696AC6D799DAAE9A633ED990F8BAD9D8272AECFC7DB206D75A7AD3,'demo',1798284823834),
(6511369303925304488,102,2909786756139810816,0xDA5D07E219C2ECA86F59953241E7F328ABCC676DD09BF12115274F2E457B1583,'demo',1798284823887),
(7268086692935579367,172,2909786755583115264,0x64DD6E56D928B6E79523851DA662AC48282F548196A1A8DFD0878240A7E01979,'demo',1798284823754);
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
(2909786758605012992,38,2909786755916464128,1,'FOLLOWED',2909786755583115264,0,0,0),
(2909786758607208448,172,2909786755583115264,1,'FOLLOWED',2909786755071262720,0,0,0),
(2909786758608486400,250,2909786755739582464,1,'FOLLOWED',2909786755071262720,0,0,0),
(2909786758610255872,102,2909786756139810816,1,'FOLLOW_REQUESTED',2909786755916464128,0,0,0),
(2909786758613401600,38,2909786755916464128,2,'POST_LIKED',2909786755583115264,2909786757657100288,0,0),
(2909786758616875008,250,2909786755739582464,2,'FOLLOWED',2909786755399532544,0,0,0),
(2909786758616875009,250,2909786755739582464,3,'POST_LIKED',2909786755071262720,2909786757157257216,0,0),
(2909786758616875010,250,2909786755739582464,4,'POST_LIKED',2909786755399532544,2909786757157257216,0,0),
(2909786758616875011,250,2909786755739582464,5,'POST_REPOSTED',2909786755399532544,2909786757714788352,0,0),
(2909786758619791360,172,2909786755583115264,2,'FOLLOWED',2909786755399532544,0,0,0),
(2909786758619791361,172,2909786755583115264,3,'FOLLOWED',2909786755916464128,0,0,0),
(2909786758644957184,172,2909786755583115264,4,'POST_LIKED',2909786755916464128,2909786757780930560,0,0),
(2909786758646235136,250,2909786755739582464,6,'POST_LIKED',2909786755399532544,2909786757803180032,0,0),
(2909786758646956032,38,2909786755916464128,3,'POST_REPOSTED',2909786755583115264,2909786757692850176,0,0);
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
(226,2,4,4,2909786756175396864,2909786756276060160,2909786755071262720,2909786755399532544),
(156,1,4,0,2909786756241358848,0,2909786755071262720,2909786755739582464),
(58,1,0,4,0,2909786756562714624,2909786755071262720,2909786755916464128),
(32,2,4,4,2909786756352573440,2909786756520345600,2909786755399532544,2909786755739582464),
(178,2,4,4,2909786756476600320,2909786756594040832,2909786755583115264,2909786755916464128);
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
(1,0,'nlpt3lnw',0,2,1,0x3242323537574B333442484E53585A4E4F354C474C4B34475436,0,0,NULL);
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
(2909786757157257216,250,2909786755739582464,'Bay 14 of 52. Fog until noon, then seals. #coast',0x5B7B226B696E64223A2248415348544147222C227374617274223A34322C22656E64223A34382C2276616C7565223A22636F617374227D5D,0x5B7B226964223A323930393738363735373037373536353434302C2274797065223A22696D6167652F6A706567222C227468756D626E61696C54797065223A22696D6167652F6A706567222C227769647468223A3732302C22686569676874223A3435302C22616C74223A22477265792D626C756520686561646C616E647320696E2074686520666F67227D5D,NULL,NULL,0,0,'PUBLIC','','EVERYONE','EVERYONE',0,0,2,0,1,2),
(2909786757657100288,38,2909786755916464128,'今天的山 #trains #tea The 6:40 stops here for four minutes. Long enough for one cup.',0x5B7B226B696E64223A2248415348544147222C227374617274223A352C22656E64223A31322C2276616C7565223A22747261696E73227D2C7B226B696E64223A2248415348544147222C227374617274223A31332C22656E64223A31372C2276616C7565223A22746561227D5D,0x5B7B226964223A323930393738363735373538353739373132302C2274797065223A22696D6167652F6A706567222C227468756D626E61696C54797065223A22696D6167652F6A706567222C227769647468223A3732302C22686569676874223A3435302C22616C74223A22477265656E2074657272616365732061742073756E72697365227D5D,NULL,NULL,0,0,'PUBLIC','','EVERYONE','EVERYONE',0,0,1,0,1,1),
(2909786757692850176,172,2909786755583115264,'@ada, this is the line I told you about. #trains',0x5B7B226B696E64223A224D454E54494F4E222C227374617274223A302C22656E64223A342C2275736572223A323930393738363735353037313236323732307D2C7B226B696E64223A2248415348544147222C227374617274223A34312C22656E64223A34382C2276616C7565223A22747261696E73227D5D,NULL,NULL,NULL,2909786757657100288,2909786755916464128,'PUBLIC','','EVERYONE','EVERYONE',0,0,0,0,0,0),
(2909786757780930560,172,2909786755583115264,'Free to a good home: three left pedals.',NULL,NULL,NULL,NULL,0,0,'FOLLOWERS','','EVERYONE','EVERYONE',0,0,1,0,0,1),
(2909786757803180032,250,2909786755739582464,'Only friends see this: bay 15 is the one with the good café.',NULL,NULL,NULL,NULL,0,0,'FRIENDS','','EVERYONE','EVERYONE',0,0,1,0,0,1),
(2909786757940314112,172,2909786755583115264,'Your bicycle is ready, Ada. It no longer sings.',NULL,NULL,NULL,NULL,0,0,'SELECTED_FRIENDS',0x2861A3A31428C000,'EVERYONE','EVERYONE',0,0,0,0,0,0);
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
(2909786756224843776,172,2909786755583115264,1,2909786755071262720,'FOLLOWERS',1),
(2909786756259676160,250,2909786755739582464,1,2909786755071262720,'FOLLOWERS',1),
(2909786756342284288,172,2909786755583115264,2,2909786755399532544,'FOLLOWERS',1),
(2909786756360339456,250,2909786755739582464,2,2909786755399532544,'FOLLOWERS',1),
(2909786756409393152,172,2909786755583115264,3,2909786755071262720,'FOLLOWING',1),
(2909786756442947584,172,2909786755583115264,4,2909786755399532544,'FOLLOWING',1),
(2909786756478500864,38,2909786755916464128,1,2909786755583115264,'FOLLOWERS',1),
(2909786756480696320,172,2909786755583115264,5,2909786755916464128,'FOLLOWING',1),
(2909786756536500224,250,2909786755739582464,3,2909786755399532544,'FOLLOWING',1),
(2909786756562386944,38,2909786755916464128,2,2909786755071262720,'FOLLOWING',1),
(2909786756595941376,38,2909786755916464128,3,2909786755583115264,'FOLLOWING',1),
(2909786756598136832,172,2909786755583115264,6,2909786755916464128,'FOLLOWERS',1),
(2909786756659904512,102,2909786756139810816,1,2909786755071262720,'FOLLOWING',1);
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
(172,2,5,2909786756402003968,2909786756225843200,2909786756402003968,0,0,0,0,2909786755583115264,2909786755071262720),
(172,2,5,2909786756433166336,2909786756319920128,2909786756433166336,0,0,0,0,2909786755583115264,2909786755399532544),
(172,2,5,2909786756476600320,2909786756594040832,2909786756594040832,0,0,0,0,2909786755583115264,2909786755916464128),
(250,1,1,0,2909786756241358848,0,0,0,0,0,2909786755739582464,2909786755071262720),
(250,2,5,2909786756520345600,2909786756352573440,2909786756520345600,0,0,0,0,2909786755739582464,2909786755399532544),
(38,1,4,2909786756562714624,0,0,0,0,0,0,2909786755916464128,2909786755071262720),
(38,2,5,2909786756594040832,2909786756476600320,2909786756594040832,0,0,0,0,2909786755916464128,2909786755583115264),
(38,1,8,0,0,0,0,0,0,0,2909786755916464128,2909786756139810816),
(102,1,4,2909786756655136768,0,0,0,0,0,0,2909786756139810816,2909786755071262720),
(102,1,2,0,0,0,2909786756613652480,0,0,0,2909786756139810816,2909786755916464128);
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
(2909786757690654720,38,2909786757657100288,2909786757692850176),
(2909786757719293952,250,2909786757157257216,2909786757714788352);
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
(2909786757157257217,250,2576188317816293527,2909786757157257216),
(2909786757657100289,38,4479831992755710262,2909786757657100288),
(2909786757657100290,38,3023970469325749739,2909786757657100288),
(2909786757692850177,172,4479831992755710262,2909786757692850176);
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
(2909786757077565440,250,2909786755739582464,0,0x5B7B226964223A323930393738363735373037373536353434302C2274797065223A22696D6167652F6A706567222C227468756D626E61696C54797065223A22696D6167652F6A706567222C227769647468223A3732302C22686569676874223A3435302C22616C74223A22477265792D626C756520686561646C616E647320696E2074686520666F67227D5D,'D6R65IJEK5PCWHCADVMV2BX2TW',1798284884123,'post',2909786757157257216,0,0,0),
(2909786757585797120,38,2909786755916464128,0,0x5B7B226964223A323930393738363735373538353739373132302C2274797065223A22696D6167652F6A706567222C227468756D626E61696C54797065223A22696D6167652F6A706567222C227769647468223A3732302C22686569676874223A3435302C22616C74223A22477265656E2074657272616365732061742073756E72697365227D5D,'YEZF7EKQGUWFVIPBEEDCXRELEH',1798284884249,'post',2909786757657100288,0,0,0);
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
(2909786755583115264,172,'linus',0,'Linus','Demo account. Mends bicycles.',NULL,NULL,NULL,NULL,0,'$argon2id$v=19$m=19456,t=2,p=1$1/EcgEAxqwaHQnyVv16z9A$j8XJPOJKS5Ooc43XEN8+m5Is03BosaAh3sCSWLqPek4',0,0,0,0,0,'ALL',0x6C696E7573,0x6C696E7573,6,3,3,4),
(2909786755739582464,250,'noor',0,'Noor','Demo account. Walks the coast, one bay a week.',NULL,NULL,NULL,NULL,0,'$argon2id$v=19$m=19456,t=2,p=1$gNNpdUemPx+OHFGzd9aUaQ$h/lnXo23tYdf8P0FavIr+ZrVOvTBdYC3V152TVsnNw4',0,0,0,0,0,'ALL',0x6E6F6F72,0x6E6F6F72,3,2,1,6),
(2909786755916464128,38,'小林',0,'小林 🍵','Demo account. Tea and trains.',NULL,NULL,NULL,NULL,0,'$argon2id$v=19$m=19456,t=2,p=1$ahNXl1A38gZhm4WQfW3b4w$5deznVj6yU7bJtFtIHIjs1CUhkyidRhpo/j0X6R8glY',0,0,0,0,0,'ALL',0xE5B08FE69E97,0xE5B08FE69E9720F09F8DB5,3,1,2,3),
(2909786756139810816,102,'ines',0,'Inês','Demo account, and a private one. Keeps bees.',NULL,NULL,NULL,NULL,0,'$argon2id$v=19$m=19456,t=2,p=1$jPNFVAO+HjoHKA7rfm0PLQ$x+BSJI+/e4R6I/w8/6/InTMTSE2QS75ZuMnTzVbZnWs',0,0,0,1,0,'ALL',0x696E6573,0x696EC3AA73,1,0,1,1);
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
(2909786758420463616,38,2909786755916464128,'ADJUSTMENT',2909786755916464128,5000),
(2909786758423937024,250,2909786755739582464,'ADJUSTMENT',2909786755739582464,5000),
(2909786758425706496,102,2909786756139810816,'ADJUSTMENT',2909786756139810816,5000),
(2909786758439436288,172,2909786755583115264,'ADJUSTMENT',2909786755583115264,5000),
(2909786758649151488,172,2909786755583115264,'PACKET_WON',2909786758541066240,64);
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
(2909786755583115264,172,5064),
(2909786755739582464,250,5000),
(2909786755916464128,38,5000),
(2909786756139810816,102,5000);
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
