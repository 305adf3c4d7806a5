import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";

import type { Browser, Page } from "playwright-core";

import { launchChromium } from "./browser";
import { button, openProfile, post, publish, reads, send, serveExample, signIn, tab } from "./example";
import { Account, demoPassword, type Kith, patience, startKith } from "./kith";

void describe("the example app", () => {
  let browser: Browser;
  before(async () => (browser = await launchChromium()));
  after(() => browser.close());

  /** A test on a fresh demo, with Ada at a desktop and her friend Grace on a phone. */
  function together(name: string, act: (ada: Page, grace: Page, kith: Kith) => Promise<void>): void {
    void test(name, patience, async (t) => {
      const kith = await startKith("demo");
      t.after(() => kith.stop());
      const example = await serveExample(kith);
      t.after(() => example.stop());
      const errors: string[] = [];
      async function visit(handle: string, width: number): Promise<Page> {
        const page = await browser.newPage({ viewport: { width, height: 850 } });
        t.after(() => page.close());
        page.on("pageerror", (error) => errors.push(error.message));
        await page.goto(example.origin);
        await signIn(page, handle);
        await page.getByRole("article").first().waitFor();
        return page;
      }
      const [ada, grace] = await Promise.all([visit("ada", 1100), visit("grace", 375)]);
      await act(ada, grace, kith);
      assert.deepEqual(errors, []);
      assert.equal(await grace.evaluate(() => document.documentElement.scrollWidth), 375, "the page is wider than the phone");
    });
  }

  together("shows a post, its like and its comment live, keeps markup as text, and takes the post from a blocked user", async (ada, grace) => {
    const markup = `<img src=x onerror="document.title='broken'"><b>bold</b> &amp;`;
    await tab(ada, "Notifications").click();
    await ada.getByText("likes your post").first().waitFor();
    await tab(ada, "Notifications").locator(".badge").waitFor({ state: "detached" });
    await tab(ada, "Home").click();
    await ada.getByLabel("Photos").setInputFiles({ name: "page.png", mimeType: "image/png", buffer: await ada.screenshot() });
    await button(ada, "Remove photo").waitFor();
    await publish(ada, markup);

    await button(grace, "1 new post").waitFor();
    assert.equal(await post(grace, markup).count(), 0);
    await button(grace, "1 new post").click();
    const seen = post(grace, markup);
    assert.equal(await seen.locator(".text").innerHTML(), `&lt;img src=x onerror="document.title='broken'"&gt;&lt;b&gt;bold&lt;/b&gt; &amp;amp;`);
    await seen.getByAltText("Photo").evaluate((image: HTMLImageElement) => image.decode());
    assert.equal(await grace.title(), "Kith");

    await button(seen, "Like").click();
    await reads(button(post(ada, markup), "Like"), "1");
    await tab(ada, "Notifications").locator(".badge").waitFor();

    await post(ada, markup).getByLabel("Comments").click();
    await ada.getByText("No comments yet.").waitFor();
    await seen.getByLabel("Comments").click();
    await send(grace, "Write a comment", "<i>Nice</i> try");
    await ada.getByText("<i>Nice</i> try").waitFor();

    await button(seen, "Favorite").click();
    await seen.getByRole("button", { name: "Favorite", pressed: true }).waitFor();
    await tab(grace, "Favorites").click();
    await grace.getByRole("heading", { name: "Favorites" }).waitFor();
    await seen.waitFor();
    await tab(grace, "Home").click();
    await grace.getByLabel("Audience").waitFor();
    await seen.waitFor();

    await openProfile(ada, "grace");
    await button(ada, "Block").click();
    await seen.waitFor({ state: "detached" });
    await tab(grace, "Favorites").click();
    await grace.getByText("This post is no longer available.").first().waitFor();
    assert.equal(await seen.count(), 0);
  });

  together("chats with receipts and a red packet, and loses nothing to a restart", async (ada, grace, kith) => {
    await publish(grace, "Back in a minute");
    await openProfile(ada, "grace");
    await button(ada, "Message").click();
    await send(ada, "Write a message", "Are you there?");
    const receipt = ada.locator(".bubble", { hasText: "Are you there?" }).locator("small");
    await reads(receipt, /Delivered$/);
    await tab(grace, "Chats").click();
    await grace.getByRole("link", { name: "Are you there?" }).click();
    await reads(receipt, /Read$/);

    await button(ada, "Red packet").click();
    await ada.getByLabel("Coins").fill("999999999");
    await button(ada, "Send packet").click();
    await button(ada.getByRole("alert"), "Dismiss").click();
    await ada.getByLabel("Coins").fill("66");
    await button(ada, "Send packet").click();
    await button(grace, "Open").click();
    await grace.getByText("You won 66 coins").waitFor();

    await tab(grace, "Notifications").click();
    const notices = grace.getByRole("main").getByRole("link");
    await notices.getByText("likes your post").first().waitFor();
    const chat = ada.url().split("/").at(-1);
    // More than a page, so that catching up takes several.
    const missed = Array.from({ length: 35 }, (_, n) => `missed ${n}`);
    await kith.restart(async (aside) => {
      await Promise.all([ada, grace].map((page) => page.getByText("Reconnecting…").waitFor()));
      await tab(ada, "Favorites").click();
      await ada.getByRole("main").getByText("Kith cannot be reached.").waitFor();
      const [asAda, asGrace] = [await Account.logIn(aside, "ada", demoPassword), await Account.logIn(aside, "grace", demoPassword)];
      const { feed } = await asGrace.must<{ feed: { nodes: [{ id: string }] } }>("{ feed(first: 1) { nodes { id } } }");
      for (const text of missed) {
        await asAda.comment(feed.nodes[0].id, text);
        const input = { conversationId: chat, text, idempotencyKey: text };
        await asGrace.must("mutation ($input: SendMessageInput!) { sendMessage(input: $input) { id } }", { input });
      }
    });
    await ada.getByRole("article").first().waitFor();
    await ada.goBack();
    await ada.locator(".bubble .text").nth(missed.length).waitFor();
    assert.deepEqual(await ada.locator(".bubble .text").allInnerTexts(), ["Are you there?", ...missed]);
    await notices.getByText(/^missed/).nth(missed.length - 1).waitFor();
    assert.deepEqual((await notices.getByText(/^missed/).allInnerTexts()).sort(), missed.toSorted());
    await ada.getByText("Reconnecting…").waitFor({ state: "detached" });
  });

  together("picks an audience, pages, searches, likes ahead of the server, and says what went wrong", async (ada, grace, kith) => {
    await ada.getByLabel("Audience").selectOption("Friends except…");
    await ada.getByRole("checkbox", { name: "Grace" }).check();
    await publish(ada, "A secret from Grace");
    const linus = await Account.logIn(kith, "linus", demoPassword);
    assert.match(JSON.stringify(await linus.must("{ feed { nodes { text } } }")), /A secret from Grace/);
    for (let n = 0; n < 15; n++) {
      await linus.post(`Spoke ${n}.`);
    }

    await button(grace, "15 new posts").click();
    await post(grace, "Spoke 14.").waitFor();
    assert.equal(await post(grace, "Spoke 0.").count(), 0);
    await grace.getByRole("article").last().scrollIntoViewIfNeeded();
    await post(grace, "Spoke 0.").waitFor();
    await grace.getByRole("article").nth(15).waitFor();
    assert.equal(await post(grace, "A secret").count(), 0);

    await tab(grace, "Profile").click();
    await grace.getByRole("tab", { name: "Friends" }).click();
    await grace.getByRole("link", { name: "@ada" }).waitFor();
    await grace.getByPlaceholder("Search friends").fill("LIN");
    await grace.getByRole("link", { name: "@ada" }).waitFor({ state: "detached" });
    await grace.getByRole("link", { name: "@linus" }).waitFor();

    // Requests hang until they are cut, so what shows meanwhile cannot have come from the server.
    let cut!: () => void;
    const wasCut = new Promise<void>((resolve) => (cut = resolve));
    await ada.route("**/graphql", (route) => wasCut.then(() => route.abort()));
    const like = button(post(ada, "A secret"), "Like");
    await like.click();
    await reads(like, "1");
    cut();
    await reads(like, "0");
    await button(ada.getByRole("alert"), "Dismiss").click();
    await tab(ada, "Favorites").click();
    await ada.getByRole("main").getByText("Kith cannot be reached.").waitFor();
    await ada.unrouteAll({ behavior: "wait" });
    await button(ada, "Try again").click();
    await ada.getByRole("article").first().waitFor();

    await button(grace, "Sign out").click();
    await signIn(grace, "grace", "not her password");
    await grace.getByRole("alert").waitFor();
  });
});
