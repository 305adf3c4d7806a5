import { describe } from "node:test";

import { accessibility } from "./example/accessibility";
import { accounts } from "./example/accounts";
import { chat } from "./example/chat";
import { communities } from "./example/communities";
import { friends } from "./example/friends";
import { live } from "./example/live";
import { notifications } from "./example/notifications";
import { paging } from "./example/paging";
import { posts } from "./example/posts";
import { push } from "./example/push";
import { reactions } from "./example/reactions";
import { search } from "./example/search";
import { perform } from "./example/stage";
import { writing } from "./example/writing";
import { withoutStores } from "./stores";

const scenarios = { ...accounts, ...friends, ...communities, ...posts, ...reactions, ...notifications, ...push, ...paging, ...search, ...writing, ...chat, ...live };

void describe("the example app on one binary", () => perform("embedded", { ...scenarios, ...accessibility }));

void describe("the example app on two servers with MySQL and Redis", { skip: withoutStores }, () => perform("two servers", scenarios));
