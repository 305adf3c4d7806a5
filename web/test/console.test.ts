import { after, before, describe } from "node:test";

import type { Browser } from "playwright-core";

import { launchChromium } from "./browser";
import { accessibility } from "./console/accessibility";
import { accounts } from "./console/accounts";
import { connection } from "./console/connection";
import { testFlags } from "./console/flags";
import { operating } from "./console/operating";
import { reports } from "./console/reports";
import { safety } from "./console/safety";
import { signingIn } from "./console/signing-in";
import { perform } from "./console/stage";
import { withoutStores } from "./stores";

let browser: Browser;
before(async () => (browser = await launchChromium()));
after(() => browser.close());

// `operating` is last, because it waits for figures that a server stores only every ten seconds.
const everyScreen = { ...signingIn, ...reports, ...accounts, ...operating };

// The deployments run side by side. The scenarios of one take turns, because they share its queue of reports.
const inTurn = { concurrency: 1 };

void describe("the console", { concurrency: 2 }, () => {
  void describe("on one binary", inTurn, () => perform("embedded", () => browser, { ...safety, ...connection, ...accessibility, ...everyScreen }));
  void describe("on a restricted server with MySQL and Redis", { ...inTurn, skip: withoutStores }, () => perform("two servers", () => browser, everyScreen));
  void describe("under flags", inTurn, () => testFlags(() => browser));
});
