import assert from "node:assert/strict";

import type { Locator, Page } from "playwright-core";

import { axeViolations, isTooWide } from "../axe";
import { button, goes, link, portrait, shows, signIn } from "../example/screen";
import { desktop, phone } from "../example/stage";
import { parkEvent, report, upload } from "./api";
import { alerts, answer, dialog, open, region, row, signInWithToken } from "./screen";
import type { Scenarios } from "./stage";

/** These two cover both layouts and both colour schemes. */
const looks = [[phone, "dark"], [desktop, "light"]] as const;

async function check(page: Page, chosen = [...looks]): Promise<void> {
  await goes(page.locator(".loading").first());
  for (const [width, colorScheme] of chosen) {
    await page.setViewportSize({ width, height: 800 });
    assert.deepEqual(await axeViolations(page, colorScheme), [], page.url());
    assert.ok(!(await isTooWide(page)), `${page.url()} is wider than ${width} pixels`);
  }
}

/** Dialogs share their parts, so they take the looks in turn. */
async function checkDialogs(...openers: Locator[]): Promise<void> {
  for (const [turn, opener] of openers.entries()) {
    await opener.click();
    await check(opener.page(), [looks[turn % looks.length]!]);
    await button(dialog(opener.page()), "Cancel").click();
  }
}

export const accessibility: Scenarios = {
  async "passes axe's checks on every screen and dialog"(stage) {
    const { ann, ben, admin, kith, visit } = stage;
    const { page, wire } = await visit("", null);
    const mediaIds = [await upload(kith, ann, (await portrait(page)).buffer, "A tall picture")];
    const id = await ann.make("createPost", "CreatePostInput", { text: `See ${"long".repeat(40)}`, audience: "PUBLIC", mediaIds, custom: { price: 5 } });
    await report(ben, id, "An advert");
    await ann.make("updatePost", "UpdatePostInput", { id, text: "Nothing to see" });
    await report(admin, id, "Still an advert");
    await report(ben, ann.id, "An impostor");
    await ann.make("createCommunity", "CreateCommunityInput", { name: "Bread club", description: "One loaf a week", access: "CLOSED" });
    await parkEvent(stage, 9, "The disk was full");

    await signIn(page, ben.handle, "not his password");
    await alerts(page, "wrong");
    await check(page);
    await button(page, "Phone code").click();
    await check(page, [looks[0]]);
    await button(page, "Token").click();
    await check(page, [looks[1]]);
    await signInWithToken(page, admin.token);
    await button(page, "7 days").click();
    await page.getByText("Show the figures as a table").click();
    await check(page);

    await open(page, "Reports");
    await check(page);
    await checkDialogs(...["Dismiss", "Remove", "Remove by id", "Suspend author"].map((name) => button(page, name)));
    await button(page, "Suspend author").click();
    await answer(page, "Suspend", { Reason: "Adverts" });
    await button(page, "Resolved").click();
    await check(page);

    await open(page, "Accounts");
    await check(page);
    await link(page, `@${ann.handle}`).click();
    await shows(page, "Suspended until");
    await check(page);
    await checkDialogs(...["Change suspension", "End logins", "Adjust wallet", "Grant admin", "Delete"].map((name) => button(page, name)));
    await button(page, "Restore").click();
    await check(page);
    await answer(page, "Restore");
    await checkDialogs(button(region(page, "Public posts"), "Remove"));

    for (const [screen, item, action] of [["Communities", "Bread club", "Remove"], ["Keys", "backend", "Revoke"], ["Jobs", "The disk", "Replay"]] as const) {
      await open(page, screen);
      await check(page);
      await checkDialogs(button(row(page, item), action));
    }
    await admin.must("mutation { replayEvents }");
    await open(page, "Audit log");
    await row(page, "Adverts").waitFor();
    wire.cut();
    await button(page, "Refresh").click();
    await alerts(page, "Kith cannot be reached.");
    await check(page);
  },
};
