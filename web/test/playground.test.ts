import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";

import type { OperationDefinitionNode } from "graphql";
import type { Browser, Page } from "playwright-core";

import { launchChromium } from "./browser";
import { Account, demoPassword, type Kith, patience, startKith } from "./kith";

type Editor = Element & { CodeMirror: { operations?: OperationDefinitionNode[] } };

async function openTab(page: Page, name: string): Promise<void> {
  await page.getByRole("tab", { name }).click();
  // GraphiQL parses a tab a moment after showing it, and until then would run the previous tab's operation.
  await page.waitForFunction((operation) => {
    const editor = document.querySelector<Editor>(".graphiql-query-editor .CodeMirror");
    return editor?.CodeMirror.operations?.[0]?.name?.value === operation;
  }, name);
}

async function runTab(page: Page, name: string): Promise<void> {
  await openTab(page, name);
  await page.getByRole("button", { name: "Execute query" }).click();
}

async function runInNewTab(page: Page, name: string, query: string): Promise<void> {
  await page.getByRole("button", { name: "New tab" }).click();
  await page.getByLabel("Query Editor").locator(".CodeMirror").click();
  await page.keyboard.insertText(query);
  await runTab(page, name);
}

async function expectResult(page: Page, ...texts: string[]): Promise<void> {
  const result = page.getByLabel("Result Window");
  const matching = texts.reduce((locator, hasText) => locator.filter({ hasText }), result);
  await matching.waitFor().catch(async () => assert.fail(`no ${texts.join(" and ")} in: ${await result.innerText()}`));
}

function expectStatus(page: Page, status: string): Promise<void> {
  return page.getByText(status, { exact: true }).waitFor();
}

void describe("the playground", () => {
  let browser: Browser;
  before(async () => (browser = await launchChromium()));
  after(() => browser.close());

  /** A test on a fresh server and profile, which also fails on a console error or a request to another host. */
  function visit(command: "serve" | "demo", name: string, act: (page: Page, kith: Kith) => Promise<void>): void {
    void test(`under ${command}, ${name}`, patience, async (t) => {
      const kith = await startKith(command);
      t.after(() => kith.stop());
      // The editors draw only the lines in view.
      const page = await browser.newPage({ viewport: { width: 1400, height: 1400 } });
      const errors: string[] = [];
      const hosts = new Set<string>();
      page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
      page.on("pageerror", (error) => errors.push(error.message));
      page.on("request", (request) => hosts.add(new URL(request.url()).host));
      page.on("websocket", (socket) => hosts.add(new URL(socket.url()).host));

      await page.goto(kith.origin);
      await act(page, kith);
      await page.close();
      assert.deepEqual(errors, []);
      assert.deepEqual([...hosts], [new URL(kith.origin).host]);
    });
  }

  visit("demo", "is signed in, runs the feed and shows the reference", async (page) => {
    await expectStatus(page, "Signed in as ada");
    await runTab(page, "Feed");
    await expectResult(page, "Climbing on Thursday", "Your bicycle is ready");

    await page.getByRole("button", { name: "Show Documentation Explorer" }).click();
    await page.getByRole("link", { name: "Subscription", exact: true }).click();
    await page.getByText("The viewer's notifications as they are made.").waitFor();
    await page.getByRole("button", { name: "Open settings dialog" }).click();
    await page.getByRole("dialog").waitFor();
  });

  visit("demo", "shows a friend's like and comment on a new post as they happen", async (page, kith) => {
    await runTab(page, "WritePost");
    await expectResult(page, "Hello from the playground!");
    const post = /"id": "([^"]+)"/.exec(await page.getByLabel("Result Window").innerText())?.[1];
    assert.ok(post);

    await runTab(page, "Live");
    await expectResult(page, "Listening");
    const grace = await Account.logIn(kith, "grace", demoPassword);
    await grace.like(post);
    await grace.comment(post, "Hello yourself.");
    await expectResult(page, "POST_LIKED", "POST_COMMENTED", '"handle": "grace"', "Hello yourself.");

    // Leaving the tab ends the subscription, and each tab keeps its own result.
    await openTab(page, "WritePost");
    await expectResult(page, '"createPost"');
    await openTab(page, "Live");
    await expectResult(page, "Ended.", "POST_LIKED");
  });

  visit("demo", "shows every tab in a window of 1280 pixels", async (page) => {
    await page.setViewportSize({ width: 1280, height: 720 });
    const tabs = page.getByRole("tablist", { name: "Select active operation" });
    await tabs.getByRole("tab").nth(14).waitFor();
    assert.equal(await tabs.evaluate((row) => row.scrollWidth - row.clientWidth), 0);
    await tabs.getByRole("tab").last().click();
    await tabs.getByRole("tab").last().and(page.getByRole("tab", { selected: true })).waitFor();
  });

  visit("demo", "says why a subscription was refused", async (page) => {
    await runInNewTab(page, "Absent", 'subscription Absent { commentAdded(postId: "absent") { cursor } }');
    await expectResult(page, "NOT_FOUND");
  });

  visit("serve", "is signed in by its Register tab, and out by logOut", async (page) => {
    await expectStatus(page, "Not signed in");
    await runTab(page, "Register");
    await page.getByRole("menuitem", { name: "Register" }).click();
    await expectStatus(page, "Signed in as newcomer");
    await runTab(page, "WhoAmI");
    await expectResult(page, '"handle": "newcomer"', "isAdmin");

    await runInNewTab(page, "Leave", "mutation Leave { logOut }");
    await expectStatus(page, "Not signed in");
  });
});
