import assert from "node:assert/strict";
import { test } from "node:test";

import type { Browser } from "playwright-core";

import { button, shows, signIn } from "../example/screen";
import { demoPassword, must, patience, startKith } from "../kith";
import { restrictions } from "./deployment";
import { answer, open } from "./screen";
import { watchedPage } from "./stage";

export function testFlags(browser: () => Browser): void {
  void test("is signed in and has something to show under `kith demo`, with every restriction on", patience, async (t) => {
    const kith = await startKith("demo", ...restrictions);
    t.after(() => kith.stop());
    await assert.rejects(must(kith, {}, "{ viewer { isAdmin } }"), /FORBIDDEN/);
    const faults: string[] = [];
    const page = await watchedPage(t, browser(), kith.origin, faults);
    await page.goto(`${kith.origin}/admin/`);
    await shows(page, "in 30 days");
    const contents = { Accounts: "@ada", Communities: "Open", Keys: "newsletter", Jobs: "No event is parked.", "Audit log": "Adverts are not allowed.", Reports: "This is phishing." };
    for (const [screen, text] of Object.entries(contents)) {
      await open(page, screen);
      await shows(page, text);
    }
    await button(page, "Dismiss").click();
    await answer(page, "Dismiss");

    await button(page, "Sign out").click();
    await kith.grantAdmin("ada");
    await signIn(page, "ada", demoPassword);
    await open(page, "Reports");
    await shows(page, "The same advert again.");
    assert.deepEqual(faults, []);
  });

  void test("is not served under --console off", patience, async (t) => {
    const kith = await startKith("serve", "--console=off");
    t.after(() => kith.stop());
    for (const path of ["/admin", "/admin/", "/admin/console.js"]) {
      assert.equal((await fetch(kith.origin + path)).status, 404, path);
    }
  });
}
