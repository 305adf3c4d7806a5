import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { promisify } from "node:util";

import { reloadOnFakeClock } from "../browser";
import { button, goes, link, lists, portrait, shows } from "../example/screen";
import { openReasons, report, upload } from "./api";
import { answer, dialog, open, queue, region, selects } from "./screen";
import type { Scenarios } from "./stage";

export const safety: Scenarios = {
  async "keeps users' markup, addresses and writing direction inert"({ ann, ben, kith, outside, visit }) {
    const markup = (place: string) => `<img src=x onerror=alert(1)><u>${place}</u>`;
    const text = `${markup("post")} ${outside.origin}/ \u202Edesrever`;
    const { page } = await visit("reports");
    await ann.make("updateProfile", "UpdateProfileInput", { displayName: markup("name"), bio: markup("bio") });
    const mediaIds = [await upload(kith, ann, (await portrait(page)).buffer, markup("alt"))];
    await report(ben, await ann.make("createPost", "CreatePostInput", { text, audience: "PUBLIC", mediaIds, custom: { note: markup("custom") } }), markup("report"));
    await ann.make("createCommunity", "CreateCommunityInput", { name: markup("club"), description: markup("about"), access: "OPEN" });

    async function showsAsText(...places: string[]) {
      for (const place of places) {
        await shows(page, markup(place));
      }
      assert.equal(await page.locator("u, [onerror], #console a:not([href^='#/'])").count(), 0);
    }
    await button(page, "Refresh").click();
    await showsAsText("post", "alt", "custom", "report");
    assert.equal(await region(page, "Subject").getByText("desrever").evaluate((node) => getComputedStyle(node).unicodeBidi), "isolate");
    await button(page, "Suspend author").click();
    await showsAsText("post");
    await answer(page, "Suspend", { Reason: markup("reason") });
    await open(page, "Accounts");
    await showsAsText("name");
    await link(page, `@${ann.handle}`).click();
    await showsAsText("name", "bio", "reason", "post", "alt", "report");
    await open(page, "Audit log");
    await showsAsText("reason");
    await open(page, "Communities");
    await showsAsText("club", "about");
  },

  async "plays a reported video from its own origin"({ t, ann, ben, kith, visit }) {
    const encode = ["-f", "lavfi", "-i", "testsrc=duration=0.2:size=64x48", "-f", "webm", "-"];
    const clip = await promisify(execFile)("ffmpeg", encode, { encoding: "buffer" }).catch((error: NodeJS.ErrnoException) => assert.equal(error.code, "ENOENT"));
    if (!clip) {
      return t.skip("NOT RUN: ffmpeg is not on the PATH");
    }
    const mediaIds = [await upload(kith, ann, clip.stdout, "A test card")];
    await report(ben, await ann.make("createPost", "CreatePostInput", { audience: "PUBLIC", mediaIds }), "Flashing");
    const { page } = await visit("reports");
    assert.equal(await page.locator("video").evaluate((video: HTMLVideoElement) => video.play().then(() => video.videoWidth)), 64);
  },

  async "cannot be framed"({ t, browser, front, outside }) {
    const page = await browser.newPage();
    t.after(() => page.close());
    await page.goto(outside.origin);
    const refusal = page.waitForEvent("console", (line) => line.text().includes("frame-ancestors"));
    await page.setContent(`<iframe src="${front.origin}/admin/"></iframe>`);
    await refusal;
    assert.equal(await page.frameLocator("iframe").locator("#console").count(), 0);
  },

  async "acts once on a double or held key, and not at all with shortcuts off"({ ann, ben, admin, visit }) {
    await report(ben, await ann.post("First"), "One");
    await report(ben, await ann.post("Second"), "Two");
    const { page, wire } = await visit("reports");
    const { keyboard } = page;
    await reloadOnFakeClock(page);
    await selects(page, "First");
    // With the clock stopped, two presses count as a double press however slow the machine is.
    await page.clock.setFixedTime(Date.now());
    await button(page, "Suspend author").focus();
    await keyboard.type("\n\n");
    await keyboard.press("Escape");
    await keyboard.press("d");
    await keyboard.down("d");
    await keyboard.down("d");
    await keyboard.up("d");
    assert.equal(await dialog(page).getByLabel("Reason").inputValue(), "");
    const held = wire.hold(/"ResolveReport"/);
    await keyboard.type("\n\n");
    (await held)("deliver");
    await lists(queue(page), ["Second"]);
    await keyboard.press("Enter");

    await page.getByLabel("Keyboard shortcuts").uncheck();
    await page.reload();
    await selects(page, "Second");
    await keyboard.type("d\n");
    await goes(dialog(page));
    assert.deepEqual(wire.operations.filter((name) => name === "ResolveReport"), ["ResolveReport"]);
    assert.deepEqual(await openReasons(admin), ["Two"]);
  },
};
