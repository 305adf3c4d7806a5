import assert from "node:assert/strict";

import type { Page } from "playwright-core";

import { reloadOnFakeClock } from "../browser";
import { button, goes, lists, shows } from "../example/screen";
import { accountOf } from "./api";
import { alerts, answer, dialog, open, row, type } from "./screen";
import type { Scenarios } from "./stage";

/** Answers the operations that match in Kith's place, for answers that a healthy server does not give on demand. */
const stub = (page: Page, pattern: RegExp, json: object) =>
  page.route("**/graphql", (route) => (pattern.test(route.request().postData() ?? "") ? route.fulfill({ json }) : route.fallback()));

export const connection: Scenarios = {
  async "keeps what was typed through a cut connection, and pays once when an answer is lost"({ ann, admin, visit }) {
    const { page, wire } = await visit(`accounts?id=${ann.id}`);
    await button(page, "Adjust wallet").click();
    wire.cut();
    await type(page, "250\tA refund\n");
    await alerts(dialog(page), "Kith cannot be reached.");
    wire.mend();

    const held = wire.hold(/"AdjustWallet"/);
    await page.keyboard.press("Enter");
    const release = await held;
    await goes(dialog(page).getByRole("alert"));
    release("drop");
    await alerts(dialog(page), "If you cancel, check the balance");
    await dialog(page).getByLabel("Amount").fill("300");
    await page.keyboard.press("Enter");
    await alerts(dialog(page), "may have gone through");
    assert.equal(await dialog(page).getByLabel("Reason").inputValue(), "A refund");
    await answer(page, "Adjust wallet", { Amount: "250" });
    assert.deepEqual(await accountOf(admin, ann, "balance"), { balance: "250" });

    await button(page, "Adjust wallet").click();
    await answer(page, "Adjust wallet", { Amount: "250", Reason: "A refund" });
    assert.deepEqual(await accountOf(admin, ann, "balance"), { balance: "500" });

    wire.cut();
    await page.reload();
    await alerts(page, "Kith cannot be reached.");
    wire.mend();
    await button(page, "Try again").click();
    await shows(page, `@${ann.handle}`);
  },

  async "drops a late answer to an earlier search, and says when an answer is slow or never comes"({ ann, ben, visit }) {
    const { page, wire } = await visit("accounts");
    const handles = page.getByRole("table").getByRole("link");
    const search = (text: string) => page.getByLabel("Search accounts").fill(text).then(() => page.keyboard.press("Enter"));
    const late = wire.hold(new RegExp(ann.handle));
    await search(ann.handle);
    const release = await late;
    await search(ben.handle);
    await lists(handles, [`@${ben.handle}`]);
    const arrival = page.waitForEvent("requestfinished", (request) => request.postData()?.includes(ann.handle) ?? false);
    release("deliver");
    await arrival;
    await page.evaluate("new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))");
    assert.deepEqual(await handles.allInnerTexts(), [`@${ben.handle}`]);

    await reloadOnFakeClock(page);
    const never = wire.hold(/"Keys"/);
    await open(page, "Keys");
    await never;
    await page.clock.fastForward(4000);
    await shows(page, "Still waiting for Kith.");
    await page.clock.fastForward(20_000);
    await alerts(page, "Kith did not answer");
    await button(page, "Try again").click();
    await row(page, "backend").waitFor();
  },

  async "reads on past an empty page, and shows the rest of the health when one part fails"({ visit }) {
    const { page } = await visit("keys");
    const accounts = (nodes: object[], endCursor: string | null) => ({ data: { admin: { accounts: { nodes, pageInfo: { hasNextPage: endCursor !== null, endCursor } } } } });
    await stub(page, /"Accounts"/, accounts([], "second"));
    await stub(page, /"after":"second"/, accounts([{ id: "user_1", handle: "further", displayName: "Further", createdAt: new Date() }], null));
    await open(page, "Accounts");
    await row(page, "@further").waitFor();

    const shards = [{ number: 1, isUp: true }, { number: 2, isUp: false }];
    const pushes = { sentToday: 1200, droppedToday: 3, backlogs: [{ provider: "apns", waitingCount: 1000, failingCount: 1000 }, { provider: "fcm", waitingCount: 2, failingCount: 0 }] };
    await stub(page, /"Health"/, {
      data: { admin: { shards, cache: { usesRedis: true, isUp: true }, outbox: null, webhooks: null, pushes } },
      errors: ["outbox", "webhooks"].map((field) => ({ message: `No ${field} today.`, path: ["admin", field], extensions: { code: "UNAVAILABLE" } })),
    });
    await open(page, "Overview");
    await lists(page.locator(".health .badge"), ["Down", "Up", "Unknown", "Unknown", "Failing"]);
    await shows(page, "1,000+ failing at apns; 1,200 sent and 3 dropped today");
    await shows(page, "No outbox today.");
    await page.getByRole("img", { name: "Posts by day" }).waitFor();
  },
};
