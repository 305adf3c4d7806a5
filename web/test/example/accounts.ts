import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";

import type { Page } from "playwright-core";

import { Account, testPassword } from "../kith";
import { becomes, button, confirm, entry, goes, link, lists, portrait, shows, signIn, tab } from "./screen";
import type { Scenarios } from "./stage";

async function signOut(page: Page): Promise<void> {
  await tab(page, "Profile").click();
  await button(page, "Sign out").click();
  await button(page, "Sign in").waitFor();
}

/** Goes back to the page that `leave` left, and returns a reader of it. Playwright loses track of a page from the back/forward cache. */
async function returnFromCache(page: Page) {
  const session = await page.context().newCDPSession(page);
  const read = async (expression: string) => (await session.send("Runtime.evaluate", { expression, returnByValue: true }).catch(() => null))?.result.value as unknown;
  const { entries } = await session.send("Page.getNavigationHistory");
  await session.send("Page.navigateToHistoryEntry", { entryId: entries.find(({ url }) => url.endsWith("#left"))!.id });
  await becomes(() => read("window.wasLeft && getComputedStyle(document.body).visibility"), "visible");
  return read;
}

/** Loads the app anew, which puts the present page into the back/forward cache. */
async function leave(page: Page): Promise<void> {
  await page.evaluate('window.wasLeft = true; history.replaceState(history.state, "", "#left")');
  await page.goto(new URL("/people", page.url()).href);
}

export const accounts: Scenarios = {
  async "keeps a link through signing in, and says when the password is wrong"({ ann, ben, visit }) {
    const { page } = await visit(null, `/u/${ben.handle}?tab=followers`);
    await signIn(page, ann.handle, "not her password");
    await shows(page, "The account or the password is wrong.");
    await signIn(page, ann.handle, testPassword);
    await shows(page, "1 follower · 1 following");
    await page.getByRole("link", { name: `@${ann.handle}` }).waitFor();
    await signOut(page);
    await page.goBack();
    assert.equal(await page.getByLabel("Password").inputValue(), "");
  },

  async "leaves no password in a page of the back/forward cache"({ ann, ben, visit }) {
    const { page } = await visit(null, `/u/${ben.handle}`);
    await page.getByLabel("Password").fill(testPassword);
    await leave(page);
    await signIn(page, ann.handle, testPassword);
    await signOut(page);
    const read = await returnFromCache(page);
    assert.equal(await read('document.querySelector("[type=password]").value'), "");
  },

  async "shows the next user nothing of the first, by Back or in another tab"({ ann, register, visit }) {
    const cat = await register("cat");
    await ann.make("createPost", "CreatePostInput", { text: "Ann's secret", audience: "ONLY_ME" });
    const { page, wire } = await visit(ann, "/");
    await page.getByLabel("New post", { exact: true }).fill("Ann's draft");
    await shows(page, "Ann's secret");
    const other = await page.context().newPage();
    await other.goto(wire.origin);
    await shows(other, "Ann's secret");
    wire.cut("socket");

    await leave(page);
    await signOut(page);
    // The other tab's old login is refused only when the next user is in.
    await signIn(page, cat.handle, testPassword);
    await shows(page, "Nothing here yet.");
    wire.mend();
    await shows(other, "Nothing here yet.");
    assert.equal(await other.getByLabel("New post", { exact: true }).inputValue(), "");

    const read = await returnFromCache(page);
    assert.doesNotMatch(String(await read("document.body.innerHTML")), /Ann's/);
    await becomes(() => read('document.body.innerText.includes("Nothing here yet.")'), true);
    assert.doesNotMatch(await other.evaluate<string>("JSON.stringify(localStorage)"), /Ann's/);
  },

  async "does not sign the next user out when the first one's request is refused late"({ ann, ben, visit }) {
    await ann.post("Ann's post");
    const { page, wire } = await visit(ann, "/");
    await shows(page, "Ann's post");
    const held = wire.hold(/"Save"/);
    // Nothing else may tell the page first that its login has ended.
    ["NewerPosts", "InboxPage"].forEach((operation) => void wire.refuse(operation));
    wire.cut("socket");
    await ann.logOut();
    await button(page, "Favorite").click();
    const release = await held;
    wire.mend();
    await signIn(page, ben.handle, testPassword);
    await tab(page, "Profile").waitFor();
    const refusal = page.waitForEvent("requestfinished", (request) => /"Save"/.test(request.postData() ?? ""));
    release("deliver");
    await refusal;
    await tab(page, "Profile").click();
    await shows(page, `@${ben.handle}`);
  },

  async "forgets the login when the server cannot be reached"({ ann, visit }) {
    const { page, wire } = await visit(ann, `/u/${ann.handle}`);
    await button(page, "Sign out").waitFor();
    wire.cut();
    await button(page, "Sign out").click();
    await button(page, "Sign in").waitFor();
    await page.getByRole("alert").getByText("Kith could not be told").waitFor();
    assert.equal(await page.evaluate("localStorage.length"), 0);
  },

  async "accepts a request once on a double click, declines one, and asks before a block"({ ann, register, visit }) {
    await ann.must("mutation { updatePrivacy(input: { isPrivate: true }) { id } }");
    const [cat, dan, eve] = [await register("cat"), await register("dan"), await register("eve")];
    await cat.towards(ann, "follow");
    const { page, wire } = await visit(ann, `/u/${cat.handle}`);
    await button(page, "Accept request").hover();
    await page.mouse.down();
    await page.mouse.up();
    await shows(page, "Follows you");
    // The rest of the double click now falls on Follow.
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
    await (await entry(page.locator(".profile"), "Block")).click();
    await (await entry(page.locator(".profile"), "Mute")).click();
    await (await entry(page.locator(".profile"), "Unmute")).click();
    assert.deepEqual(wire.operations.filter((name) => ["Accept", "Follow", "Block"].includes(name)), ["Accept"]);
    await page.keyboard.press("Escape");
    await confirm(await entry(page.locator(".profile"), "Block"));
    await button(page, "Unblock").waitFor();

    await page.goto(`${wire.origin}/requests`);
    await shows(page, "Nobody is here.");
    await dan.towards(ann, "follow");
    await eve.towards(ann, "follow");
    await button(page.locator(".person", { hasText: dan.handle }), "Decline").click();
    await button(page.locator(".person", { hasText: eve.handle }), "Accept").click();
    await shows(page, "Nobody is here.");
    const followers = JSON.stringify(await ann.must("{ viewer { user { followers { nodes { handle } } } } }"));
    assert.deepEqual([cat, dan, eve].map(({ handle }) => followers.includes(handle)), [false, false, true]);

    await page.goto(`${wire.origin}/settings`);
    await link(page, "Blocked").click();
    await button(page.locator(".person", { hasText: cat.handle }), "Unblock").click();
    await shows(page, "Nobody is here.");
  },

  async "tells a suspended user why and until when, and later shows their notices"({ ann, ben, admin, visit }) {
    await admin.must('mutation ($id: ID!) { removeContent(id: $id, reason: "No <b>adverts</b>.") }', { id: await ann.post("Buy now") });
    const suspend = "mutation ($id: ID!, $suspended: Boolean!, $reason: String, $until: DateTime) { setSuspended(userId: $id, suspended: $suspended, reason: $reason, until: $until) { id } }";
    const until = new Date(Date.now() + 86_400_000).toISOString();
    await admin.must(suspend, { id: ann.id, suspended: true, reason: "Posted a url, a total scam.", until });

    const { page } = await visit(null, "/settings");
    await signIn(page, ann.handle, testPassword);
    const end = await page.evaluate((at) => new Date(at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" }), until);
    await shows(page, `This account is suspended until ${end}. Reason: Posted a url, a total scam.`);
    await admin.must(suspend, { id: ann.id, suspended: false });
    await signIn(page, ann.handle, testPassword);
    await link(page, "Notices").click();
    await lists(page.locator(".row b"), ["Your account was restored", "Your account was suspended", "Your post was removed"]);
    await shows(page, "No <b>adverts</b>.");
    assert.ok(!(await page.getByRole("main").innerText()).includes(admin.handle));
    await shows((await visit(ben, "/settings/notices")).page, "No notices.");
  },

  async "edits the profile and privacy, ends a device, exports, and leaves"({ ann, ben, kith, visit }) {
    const laptop = await Account.logIn(kith, ann.handle, testPassword);
    const { page } = await visit(ann, "/settings");
    await link(page, "Edit profile").click();
    await page.getByLabel("Name").fill("n".repeat(51));
    await button(page, "Save").click();
    await shows(page, "The name is longer than 50 characters.");
    await page.getByLabel("Name").fill("Ann Lee");
    await goes(page.getByRole("alert"));
    await page.getByLabel("Bio").fill("Climbs.");
    await page.getByLabel("New picture").setInputFiles(await portrait(page));
    await button(page, "Save").click();
    await page.getByRole("heading", { name: "Ann Lee" }).waitFor();
    await page.locator(".profile img").evaluate((image: HTMLImageElement) => image.decode());

    await link(page, "Settings").click();
    await link(page, "Privacy").click();
    await page.getByLabel("Private account").check();
    await page.getByLabel("Posts that others can read").selectOption("The last month");
    await button(page, "Save").click();
    await shows(page, "Saved.");
    assert.deepEqual(await ann.must("{ viewer { historyWindow user { isPrivate bio } } }"), { viewer: { historyWindow: "ONE_MONTH", user: { isPrivate: true, bio: "Climbs." } } });

    await button(page, "Back").click();
    await link(page, "Password and devices").click();
    await button(page, "Sign out").click();
    await goes(button(page, "Sign out"));
    await assert.rejects(laptop.must("{ viewer { id } }"), /UNAUTHENTICATED/);
    await page.getByLabel("Current password").fill(testPassword);
    await page.getByLabel("New password").fill("another password");
    await button(page, "Change password").click();
    await shows(page, "Changed.");

    await button(page, "Back").click();
    await link(page, "Short links").click();
    await page.getByLabel("Address").fill("https://example.com/bread");
    await button(page, "Shorten").click();
    await shows(page, "0 clicks · https://example.com/bread");
    await confirm(button(page, "Delete"));
    await shows(page, "No links yet.");

    await button(page, "Back").click();
    await link(page, "Delete account").click();
    await page.getByLabel("Password").fill("another password");
    const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Download my data").click()]);
    assert.equal((await readFile(await download.path())).toString("latin1", 0, 2), "PK");
    await confirm(button(page, "Delete my account"));
    await button(page, "Sign in").waitFor();
    assert.deepEqual(await ben.must("query ($id: ID) { user(id: $id) { id } }", { id: ann.id }), { user: null });
  },
};
