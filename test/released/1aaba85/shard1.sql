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
('a3b7f87e622495b831700fd290b5d1d9',163,2910796098939961344,0),
('e771404fea7117cdb92e26b30f542e60',231,2910796099293396992,0);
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
(2910796101154553856,163,2910796101129388032,2910796099293396992,0,0,'Save me the crust.',NULL,NULL,0,0),
(2910796101167136768,163,2910796101129388032,2910796098939961344,2910796101154553856,2910796099293396992,'Too late.',NULL,NULL,0,0),
(2910796101235359744,231,2910796101214388224,2910796098939961344,0,0,'Have you tried negotiating?',NULL,NULL,0,0),
(2910796101247942656,231,2910796101214388224,2910796099293396992,2910796101235359744,2910796098939961344,'They have a better lawyer.',NULL,NULL,0,0),
(2910796101653676032,163,2910796101641093120,2910796099468591104,0,0,'In, if someone else ties the knots.',NULL,NULL,0,0),
(2910796108024823808,163,2910796101641093120,2910796099293396992,0,0,'Me too',NULL,NULL,0,0);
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
(2910796101675368448,207,0,NULL,2910796098939961344,2910796099468591104,2,6,2,2910796108059099137,2910796108059099138),
(2910796101692538880,231,2910796099293396992,'Thursday climbers',2910796101692538880,0,4,3,0,2910796101709316100,2910796101709316101),
(2910796108075155456,163,2910796098939961344,'Alone',2910796108075155456,0,1,0,0,0,2910796108075155456);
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
INSERT INTO `events` VALUES
(2910796108009160706,231,'post.created',0x7B22706F7374223A323931303739363130383030393136303730342C22617574686F72223A323931303739363039393239333339363939322C226D656E74696F6E6564223A5B323931303739363039383933393936313334345D7D,0x70286539A35F79C000000000000000000061286539A157F9C0000000000000000000,1,0,0,NULL),
(2910796108024823809,163,'interaction.commented',0x7B22636F6D6D656E74223A323931303739363130383032343832333830382C22617574686F72223A323931303739363039393239333339363939322C22706F7374223A323931303739363130313634313039333132302C22706F7374417574686F72223A323931303739363039383933393936313334347D,0x43286539A1E3E8C000286539A36068C00063286539A36068C000000000000000000070286539A1E3E8C0000000000000000000,1,0,0,NULL),
(2910796108042321922,207,'chat.sent',0x7B22636F6E766572736174696F6E223A323931303739363130313637353336383434382C226D657373616765223A323931303739363130383034323332313932302C2273656E646572223A323931303739363039383933393936313334347D,0x4D286539A142E8C000286539A1E5F3C0004D286539A1626B0000286539A1E5F3C000,1798525475133,0,0,NULL),
(2910796108054183938,163,'redpacket.debited',0x32393130373936313038303534313833393336,'',1798525475136,0,0,NULL),
(2910796108059099139,207,'chat.sent',0x7B22636F6E766572736174696F6E223A323931303739363130313637353336383434382C226D657373616765223A323931303739363130383035393039393133372C2273656E646572223A323931303739363039383933393936313334347D,0x4D286539A142E8C000286539A1E5F3C0004D286539A1626B0000286539A1E5F3C0006B286539A36273C0000000000000000000,1798525475137,0,0,NULL),
(2910796108075155458,163,'',NULL,0x65286539A36368C000000000000000000048286539A36368C000286539A36368C0004A286539A142E8C000286539A36368C000,1798525475141,0,0,NULL),
(2910796108083544065,163,'',NULL,0x73286539A363E8C0000000000000000000,1798525475143,0,0,NULL),
(2910796108091932673,163,'interaction.liked',0x7B227375626A656374223A7B22706F7374223A323931303739363130313634313039333132302C22617574686F72223A323931303739363039383933393936313334347D2C227573657273223A5B323931303739363039393239333339363939325D7D,0x70286539A1E3E8C00000000000000000006C286539A157F9C0000000000000000000,1,0,0,NULL),
(2910796108102483969,39,'relation.changed',0x7B2270616972223A7B227369646573223A5B7B2275736572223A323931303739363039383933393936313334342C2261637473223A342C22666F6C6C6F7765644174223A323931303739363130303130383134303534347D2C7B2275736572223A323931303739363039393634363032393832342C2261637473223A342C22666F6C6C6F7765644174223A323931303739363130383130323438333936387D5D2C2276657273696F6E223A327D2C226163746F72223A323931303739363039393634363032393832342C226F74686572223A323931303739363039383933393936313334342C226E657773223A22464F4C4C4F574544227D,0x6E286539A142E8C000000000000000000072286539A142E8C00000000000000000006E286539A16CFE8000000000000000000072286539A16CFE80000000000000000000,1,0,0,NULL);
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
(2910796101662064640,163,2910796098939961344,8224435227613202406,8026881155951541024,'post','post_m44v3od4em80',NULL);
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
(163,2910796101137776640,2910796101129388032,2910796099293396992),
(163,2910796101141970944,2910796101129388032,2910796099468591104),
(163,2910796101150359552,2910796101129388032,2910796099818717184),
(231,2910796101218582528,2910796101214388224,2910796098939961344),
(231,2910796101226971136,2910796101214388224,2910796099646029824),
(231,2910796101264719872,2910796101256331264,2910796099468591104),
(163,2910796101649481728,2910796101641093120,2910796099468591104),
(163,2910796108091932672,2910796101641093120,2910796099293396992);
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
(986522234891402663,231,2910796099293396992,0x0DB0D4BEEDAFBDA739826CF863437E3D89144EE914DCFCE6344729AC4B5D8B69,'demo',1798525470047),
(2268694836513669010,163,2910796098939961344,0x9F7C05EF0A3BFF9272DA83B0EEE1C9221A4BD411C13D3DF421881F0736EE80E8,'kith token',1798525470932),
(2494336935353964174,163,2910796098939961344,0x229DAA3A25FE568E871234543C0B7560419E37AB4775035E8D22D48B63055E81,'demo',1798525469963),
(6762805815112486714,231,2910796099293396992,0x5DDA500ED6A64F3A2F709FD2D7ABC992E3257C25DD6F9F5594A197D4A54DDA38,'kith token',1798525470932);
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
(2910796101675368449,207,2910796101675368448,2910796099468591104,2910796098939961344,1,2,2,6,6),
(2910796101675368450,207,2910796101675368448,2910796098939961344,2910796099468591104,1,6,6,2,2),
(2910796101692538881,231,2910796101692538880,2910796099293396992,0,1,3,3,0,0),
(2910796101692538882,231,2910796101692538880,2910796098939961344,0,1,0,0,0,0),
(2910796101692538883,231,2910796101692538880,2910796099468591104,0,1,0,0,0,0),
(2910796101692538884,231,2910796101692538880,2910796099646029824,0,1,2,2,0,0),
(2910796108075155457,163,2910796108075155456,2910796098939961344,0,1,0,0,0,0);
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
(2910796101679562752,207,2910796101675368448,1,2910796098939961344,'Is it meant to make that noise?',NULL,0,'Is it meant to make that noise?',0),
(2910796101687951360,207,2910796101675368448,2,2910796099468591104,'Only uphill. Bring it round tomorrow.',NULL,0,'Only uphill. Bring it round tomorrow.',0),
(2910796101696733184,231,2910796101692538880,1,2910796099293396992,'Seven o\'clock at the wall?',NULL,0,'Seven o\'clock at the wall?',0),
(2910796101705121792,231,2910796101692538880,2,2910796099646029824,'I will bring chalk.',NULL,0,'I will bring chalk.',0),
(2910796101709316100,231,2910796101692538880,3,2910796099293396992,'Tea afterwards is on me',NULL,2910796101709316099,'demo',0),
(2910796103034322944,207,2910796101675368448,3,2910796098939961344,'',NULL,0,'early',1),
(2910796103072071680,207,2910796101675368448,4,2910796098939961344,'',NULL,0,'late',2),
(2910796108042321920,207,2910796101675368448,5,2910796098939961344,'See you there',NULL,0,'message',0),
(2910796108059099137,207,2910796101675368448,6,2910796098939961344,'',NULL,2910796108059099136,'packet',0);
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
(2910796101734481920,231,2910796099293396992,1,'FOLLOWED',2910796098939961344,0,0,0),
(2910796101737562112,163,2910796098939961344,1,'FOLLOWED',2910796099293396992,0,0,0),
(2910796101738676224,231,2910796099293396992,2,'FOLLOWED',2910796099468591104,0,0,0),
(2910796101738676225,231,2910796099293396992,3,'FOLLOWED',2910796099646029824,0,0,0),
(2910796101741756416,163,2910796098939961344,2,'FOLLOWED',2910796099468591104,0,0,0),
(2910796101741756417,163,2910796098939961344,3,'FOLLOWED',2910796099818717184,0,0,0),
(2910796101741756418,163,2910796098939961344,4,'FOLLOWED',2910796100071424000,0,0,0),
(2910796101745950720,163,2910796098939961344,5,'POST_LIKED',2910796099293396992,2910796101129388032,0,0),
(2910796101745950721,163,2910796098939961344,6,'POST_LIKED',2910796099468591104,2910796101129388032,0,0),
(2910796101745950722,163,2910796098939961344,7,'POST_LIKED',2910796099818717184,2910796101129388032,0,0),
(2910796101745950723,163,2910796098939961344,8,'POST_COMMENTED',2910796099293396992,2910796101129388032,2910796101154553856,0),
(2910796101747064832,231,2910796099293396992,4,'COMMENT_REPLIED',2910796098939961344,2910796101129388032,2910796101167136768,0),
(2910796101750145024,163,2910796098939961344,9,'COMMENT_REPLIED',2910796099293396992,2910796101214388224,2910796101247942656,0),
(2910796101750145025,163,2910796098939961344,10,'POST_LIKED',2910796099468591104,2910796101641093120,0,0),
(2910796101750145026,163,2910796098939961344,11,'POST_COMMENTED',2910796099468591104,2910796101641093120,2910796101653676032,0),
(2910796101750145027,163,2910796098939961344,12,'MENTIONED',2910796099468591104,2910796101100175360,0,0),
(2910796101751259136,231,2910796099293396992,5,'POST_LIKED',2910796098939961344,2910796101214388224,0,0),
(2910796101751259137,231,2910796099293396992,6,'POST_LIKED',2910796099646029824,2910796101214388224,0,0),
(2910796101751259138,231,2910796099293396992,7,'POST_COMMENTED',2910796098939961344,2910796101214388224,2910796101235359744,0),
(2910796101751259139,231,2910796099293396992,8,'POST_LIKED',2910796099468591104,2910796101256331264,0,0);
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
(2910796101717704704,231,2910796101709316099,2910796099468591104,0,15,1);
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
(2910796101709316099,231,2910796101709316096,2910796099293396992,2910796101692538880,2910796101709316100,888,1,0x5B31352C3438352C38342C3330345D,1,1798611870623,'',0,0),
(2910796108059099136,207,2910796108054183936,2910796098939961344,2910796101675368448,2910796108059099137,5,0,0x5B355D,0,1798611872137,'',0,0);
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
(53,2,4,4,2910796100083204096,2910796100116758528,2910796098939961344,2910796099293396992),
(207,2,4,4,2910796100098310144,2910796100152836096,2910796098939961344,2910796099468591104),
(39,2,4,4,2910796100108140544,2910796108102483968,2910796098939961344,2910796099646029824),
(223,1,0,4,0,2910796100224401408,2910796098939961344,2910796100071424000),
(217,2,4,4,2910796100132028416,2910796100165582848,2910796099293396992,2910796099468591104),
(91,2,4,4,2910796100138352640,2910796100184489984,2910796099293396992,2910796099646029824),
(117,2,4,4,2910796100172333056,2910796100205887488,2910796099468591104,2910796099818717184);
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
(1,0,'dankrukn',1,2,1,0x33494A5248354D4A3253494C334B555852355A51375459354F4A,0,0,NULL);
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
(2910796101117919232,231,2910796099293396992,'',NULL,NULL,NULL,NULL,2910796100652662784,2910796099646029824,'PUBLIC','','EVERYONE','EVERYONE',0,0,0,0,0,0),
(2910796101129388032,163,2910796098939961344,'First loaf that rose. The secret was to stop looking at it.',NULL,NULL,NULL,NULL,0,0,'PUBLIC','','EVERYONE','EVERYONE',0,0,3,2,0,5),
(2910796101214388224,231,2910796099293396992,'Tomato count: 3. Pigeon count: 4.',NULL,NULL,NULL,NULL,0,0,'FRIENDS','','MUTUAL_FRIENDS','EVERYONE',0,0,2,2,0,4),
(2910796101256331264,231,2910796099293396992,'Ada\'s surprise party is on Saturday. She cannot see this post.',NULL,NULL,NULL,NULL,0,0,'FRIENDS_EXCEPT',0x286539A142E8C000,'EVERYONE','EVERYONE',0,0,1,0,0,1),
(2910796101276188672,163,2910796098939961344,'Note to self: why is everyone busy on Saturday?',NULL,NULL,NULL,NULL,0,0,'ONLY_ME','','EVERYONE','EVERYONE',0,0,0,0,0,0),
(2910796101641093120,163,2910796098939961344,'Climbing on Thursday, who is in?',NULL,0x5B7B226964223A323931303739363130313632343331353930342C2274797065223A22696D6167652F6A706567222C227468756D626E61696C54797065223A22696D6167652F6A706567222C227769647468223A3732302C22686569676874223A3435302C22616C74223A22507572706C6520726964676573206174206475736B227D5D,NULL,NULL,0,0,'FRIENDS','','EVERYONE','EVERYONE',0,0,2,2,0,4),
(2910796108009160704,231,2910796099293396992,'Ask @ada about #bread 🍞',0x5B7B226B696E64223A224D454E54494F4E222C227374617274223A342C22656E64223A382C2275736572223A323931303739363039383933393936313334347D2C7B226B696E64223A2248415348544147222C227374617274223A31352C22656E64223A32312C2276616C7565223A226272656164227D5D,NULL,NULL,NULL,0,0,'PUBLIC','','EVERYONE','EVERYONE',0,0,0,0,0,0);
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
('0ff3fbb6c5086cda13cca309b1910538',207,'f3d6a0870c63a2455d4ed6c426b49abd',2910796101679562752),
('189d05a163c6ed811a05edb68d407451',231,'e17cf85cbf2bfaf03ae9826b42d4ce64',2910796101709316100),
('242ec1e04c34d60f906e3c8ac9d6a945',163,'f00e16af116c984c4b0d2a827fcf37e1',2910796108024823808),
('3524985f1b717cf8f3f2863d28f2a3fc',207,'7ae778df8fce7851fda46b3447a4a4e2',2910796103072071680),
('37b0d9d27a46d6435d1c08239323b85d',231,'f19943518dc26157b9fbd309db56f1db',2910796108009160704),
('3bedb2c762941c00304846cb5e94fa72',207,'da4fd02a97e62a34362a51e4262e7b1f',2910796108042321920),
('4cea158d2097b491b6a4d37b07499f82',163,'07bc0547b6705f88d002f236afb8a7aa',2910796108054183936),
('5593cb158b524f56dd6e27f79274deca',231,'83f51ca3c69768ffc2957a5627fbf676',2910796101696733184),
('58d4c967c572d87ec1f534a1d23fff3c',231,'c4296d5ca89d2b0906f3b0e25e6e375d',2910796101705121792),
('61d9b00947c5238e144d31444b5913a6',207,'9e6facd4b14183dad496ff5920991383',2910796108059099137),
('9eac6bd1964d971b594bd14dc7cfc3ab',231,'93dd23b52f71a6867277ae64436c97b9',2910796101709316096),
('cd0a53a714b16cc92e121276e67d5a55',163,'eeb206a0f00990d61ac4fdb62f31f12c',2910796108075155456),
('eed9b2c6642f75439025e3988710fc6a',207,'6f415a47a9f91614c3f606b2fcf262b0',2910796101687951360),
('f1903cfd74e0293704fe3efdbf8f81d4',163,'fbcbaa898a992c0dafbc2559473b09bd',2910796108083544064),
('f21ff0d76bd2cebcae756351f78f3f2a',207,'77bbd027edc21c1ebc6756bd44bddd50',2910796103034322944);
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
(2910796100085006336,163,2910796098939961344,1,2910796099293396992,'FOLLOWING',1),
(2910796100086120448,231,2910796099293396992,1,2910796098939961344,'FOLLOWERS',1),
(2910796100097589248,163,2910796098939961344,2,2910796099468591104,'FOLLOWING',1),
(2910796100110172160,163,2910796098939961344,3,2910796099646029824,'FOLLOWING',1),
(2910796100122755072,163,2910796098939961344,4,2910796099293396992,'FOLLOWERS',1),
(2910796100123869184,231,2910796099293396992,2,2910796098939961344,'FOLLOWING',1),
(2910796100132257792,231,2910796099293396992,3,2910796099468591104,'FOLLOWING',1),
(2910796100144840704,231,2910796099293396992,4,2910796099646029824,'FOLLOWING',1),
(2910796100152115200,163,2910796098939961344,5,2910796099468591104,'FOLLOWERS',1),
(2910796100165812224,231,2910796099293396992,5,2910796099468591104,'FOLLOWERS',1),
(2910796100186783744,231,2910796099293396992,6,2910796099646029824,'FOLLOWERS',1),
(2910796100198252544,163,2910796098939961344,6,2910796099818717184,'FOLLOWERS',1),
(2910796100227612672,163,2910796098939961344,7,2910796100071424000,'FOLLOWERS',1),
(2910796108108709888,163,2910796098939961344,8,2910796099646029824,'FOLLOWERS',1);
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
(163,2,5,2910796100083204096,2910796100116758528,2910796100116758528,0,0,0,0,2910796098939961344,2910796099293396992),
(163,2,5,2910796100098310144,2910796100152836096,2910796100152836096,0,0,0,0,2910796098939961344,2910796099468591104),
(163,2,5,2910796100108140544,2910796108102483968,2910796108102483968,0,0,0,0,2910796098939961344,2910796099646029824),
(163,1,1,0,2910796100195090432,0,0,0,0,0,2910796098939961344,2910796099818717184),
(163,1,1,0,2910796100224401408,0,0,0,0,0,2910796098939961344,2910796100071424000),
(231,2,5,2910796100116758528,2910796100083204096,2910796100116758528,0,0,0,0,2910796099293396992,2910796098939961344),
(231,2,5,2910796100132028416,2910796100165582848,2910796100165582848,0,0,0,0,2910796099293396992,2910796099468591104),
(231,2,5,2910796100138352640,2910796100184489984,2910796100184489984,0,0,0,0,2910796099293396992,2910796099646029824);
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
(2910796101117919232,231,2910796099293396992,2910796100652662784);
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
(2910796101657870336,163,2910796098939961344,'https://example.com/sourdough',0),
(2910796108083544064,163,2910796098939961344,'https://example.com/',0);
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
(2910796108009160705,231,1753594339231154962,2910796108009160704);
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
(2910796101709316096,231,2910796099293396992,2910796101692538880,888,NULL,1),
(2910796108054183936,163,2910796098939961344,2910796101675368448,5,NULL,1);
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
(2910796101624315904,163,2910796098939961344,0,0x5B7B226964223A323931303739363130313632343331353930342C2274797065223A22696D6167652F6A706567222C227468756D626E61696C54797065223A22696D6167652F6A706567222C227769647468223A3732302C22686569676874223A3435302C22616C74223A22507572706C6520726964676573206174206475736B227D5D,'O2N5KEA4XOMQP5YC7OXM747W3Q',1798525530607,'post',2910796101641093120,0,0,0);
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
(2910796098939961344,163,'ada',0,'Ada','Demo account. Bakes, climbs, forgets umbrellas.',NULL,NULL,NULL,NULL,0,'$argon2id$v=19$m=19456,t=2,p=1$bW06Lp6eSoyhYFx5WPQ8tg$D+/jlJOnQxOs1JFv7ngOWUXFdFN+EPSgrLY4Z0ZNmJ4',0,0,0,0,0,'ALL',0x616461,0x616461,8,5,3,12),
(2910796099293396992,231,'grace',0,'Grace','Demo account. Grows tomatoes on a windy balcony.',NULL,NULL,NULL,NULL,0,'$argon2id$v=19$m=19456,t=2,p=1$jFUOPWMyxQVqPXVnsQpv9Q$hTjMnKP44t2MNKfhG6nO8NYb7LQ4TAaZKVpOICTBfvM',0,0,0,0,0,'ALL',0x6772616365,0x6772616365,6,3,3,8);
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
(2910796101670453248,163,2910796098939961344,'ADJUSTMENT',2910796098939961344,5000),
(2910796101671567360,231,2910796099293396992,'ADJUSTMENT',2910796099293396992,5000),
(2910796101709316097,231,2910796099293396992,'PACKET_SENT',2910796101709316096,-888),
(2910796108054183937,163,2910796098939961344,'PACKET_SENT',2910796108054183936,-5);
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
(2910796098939961344,163,4995),
(2910796099293396992,231,4112);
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
