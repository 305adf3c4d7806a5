import assert from "node:assert/strict";

import { becomes, button, goes, link, lists, shows } from "../example/screen";
import { must } from "../kith";
import { accountOf, bindPhone, exists, historyOf, report } from "./api";
import { alerts, answer, dialog, hasFocus, heading, region, tabTo, type } from "./screen";
import type { Scenarios } from "./stage";

export const accounts: Scenarios = {
  async "finds accounts in every way, with the exact handle first and the filters in the URL"(stage) {
    const { ann, admin, kith, key, visit } = stage;
    const upsert = (users: object[]) => must(kith, { Authorization: `Bearer ${key}` }, "mutation ($users: [UpsertUserInput!]!) { upsertUsers(users: $users) { id } }", { users });
    await upsert([{ externalId: "crm|7", handle: "zed", displayName: "Quentin Blake" }]);
    await upsert(Array.from({ length: 24 }, (_, n) => ({ externalId: `zed-${n}`, handle: `zed${n}` })));
    const phone = await bindPhone(stage, ann);
    await admin.must("mutation ($id: ID!) { setSuspended(userId: $id, suspended: true) { id } }", { id: ann.id });

    const { page } = await visit("accounts?search=ZED");
    const handles = page.getByRole("table").getByRole("link");
    await becomes(() => handles.count(), 21);
    await button(page, "Load more").click();
    await goes(button(page, "Load more"));
    assert.deepEqual([await handles.count(), await handles.first().innerText()], [25, "@zed"]);

    for (const [search, found] of [["quentin b", "zed"], [phone, ann.handle], ["crm|7", "zed"], [ann.id, ann.handle], ["@zed23", "zed23"]] as const) {
      await page.getByLabel("Search accounts").fill(search);
      await page.keyboard.press("Enter");
      await lists(handles, [`@${found}`]);
    }
    await button(page, "Suspended").click();
    await shows(page, "No account matches.");
    await page.getByLabel("Search accounts").fill(ann.handle.slice(0, -1));
    await link(page, `@${ann.handle}`).click();
    await page.reload();
    await shows(page, "Suspended until restored.");
    await page.goBack();
    await lists(handles, [`@${ann.handle}`]);
    assert.equal(await button(page, "Suspended").getAttribute("aria-pressed"), "true");
    await page.goBack();
    await lists(handles, ["@zed23"]);
    assert.equal(await page.getByLabel("Search accounts").inputValue(), "@zed23");
  },

  async "finds, suspends and restores an account by keyboard alone"({ ann, admin, visit }) {
    const { page } = await visit("accounts");
    const { keyboard } = page;
    await tabTo(page.getByLabel("Search accounts"));
    await keyboard.type(`${ann.handle}\n`);
    await lists(page.getByRole("table").getByRole("link"), [`@${ann.handle}`]);
    await tabTo(link(page, `@${ann.handle}`));
    await keyboard.press("Enter");
    await tabTo(button(page, "Suspend"));
    await keyboard.press("Enter");
    assert.ok(await hasFocus(dialog(page).getByLabel("Reason")));
    await keyboard.press("Escape");
    await goes(dialog(page));
    assert.ok(await hasFocus(button(page, "Suspend")));

    await keyboard.type("\nSpam.\n");
    await shows(page, /Suspended until \w+ \d+, \d{4}.* Reason: Spam\./);
    assert.deepEqual(await accountOf(admin, ann, "isSuspended"), { isSuspended: true });
    assert.ok(await hasFocus(button(page, "Change suspension")));
    await type(page, "\t\nA mistake.\n");
    await button(page, "Suspend").waitFor();
    assert.deepEqual(await historyOf(admin, ann), ["user.restored: A mistake.", "user.suspended: Spam."]);
  },

  async "offers admins only what they may do to their own account"({ admin, visit }) {
    const { page } = await visit(`accounts?id=${admin.id}`);
    await lists(page.locator(".card-footer").getByRole("button"), ["Adjust wallet"]);
  },

  async "removes a post, adjusts the wallet, changes the role, ends logins and deletes"({ ann, ben, admin, visit }) {
    const post = await ann.post("In the open");
    await ann.make("createPost", "CreatePostInput", { text: "For friends" });
    await report(ben, ann.id, "An impostor");
    await ann.towards(admin, "block");
    const { page } = await visit(`accounts?id=${ann.id}`);
    await region(page, "Reports").getByText("An impostor").waitFor();
    await lists(region(page, "Public posts").locator(".evidence"), ["In the open"]);
    await button(region(page, "Public posts"), "Remove").click();
    await answer(page, "Remove", { Reason: "Off topic" });
    await shows(page, "No public posts.");
    assert.equal(await exists(ann, post), false);

    await button(page, "Adjust wallet").click();
    await page.keyboard.type("-1\n");
    await alerts(dialog(page), "wallet");
    // A JavaScript number would round this amount.
    await answer(page, "Adjust wallet", { Amount: "9007199254740993" });
    await shows(page, "9,007,199,254,740,993");
    assert.deepEqual(await accountOf(admin, ann, "balance"), { balance: "9007199254740993" });

    for (const [action, isAdmin] of [["Grant admin", true], ["Revoke admin", false]] as const) {
      await button(page, action).click();
      await answer(page, action);
      assert.deepEqual(await accountOf(admin, ann, "isAdmin"), { isAdmin });
    }
    await button(page, "End logins").click();
    await answer(page, "End logins");
    await assert.rejects(ann.must("{ viewer { id } }"), /UNAUTHENTICATED/);

    await button(page, "Delete").click();
    await page.keyboard.type(`${ben.handle}\n`);
    await alerts(dialog(page), "not this account's handle");
    assert.notEqual(await accountOf(admin, ann, "id"), null);
    await answer(page, "Delete account", { "Type the handle to confirm": ann.handle });
    await shows(page, "This account has been deleted");
    await goes(heading(page, ann.handle));
    assert.equal(await accountOf(admin, ann, "id"), null);
  },
};
