import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";

import { becomes, bubble, button, comment, counter, goes, lists, portrait, post, send, shows, tab } from "./screen";
import { phone, reachesFeed, type Scenarios } from "./stage";

export const writing: Scenarios = {
  async "keeps every letter of a user who types on while a message is sent"({ ann, ben, visit }) {
    const chat = await ann.towards(ben, "openDirectConversation");
    const { page: bens } = await visit(ben, `/chats/${chat}`);
    const { page, wire } = await visit(ann, `/chats/${chat}`, phone);
    await page.getByLabel("Write a message").click();
    wire.latency = 400;
    await page.keyboard.type("about dinner\ndo not come tonight\nok\nok\n", { delay: 20 });
    const sent = ["about dinner", "do not come tonight", "ok", "ok"];
    await lists(page.locator(".bubble .text"), sent);
    await lists(bens.locator(".bubble .text"), sent);
    await goes(page.locator(".unsent"));
  },

  async "shows a post, a comment and a message that are sent while only the socket is down"({ ann, ben, visit }) {
    const chat = await ann.towards(ben, "openDirectConversation");
    const { page, wire } = await visit(ann, "/");
    await shows(page, "Nothing here yet.");
    wire.cut("socket");
    await shows(page, "Reconnecting…");
    await page.getByLabel("New post", { exact: true }).fill("No socket");
    await button(page, "Post").click();
    await counter(post(page, "No socket"), "Comments").click();
    await send(page, "Write a comment", "Still none");
    await comment(page, "Still none").waitFor();

    await page.goto(`${wire.origin}/chats/${chat}`);
    await shows(page, "Say hello.");
    await ben.say(chat, "One");
    await send(page, "Write a message", "Two");
    await bubble(page, "Two").waitFor();
    await ben.say(chat, "Three");
    await send(page, "Write a message", "Four");
    await lists(page.locator(".bubble .text"), ["One", "Two", "Three", "Four"]);
  },

  async "sends once what was written offline or lost its answer, from another screen and after a reload"({ ann, ben, visit }) {
    const chat = await ann.towards(ben, "openDirectConversation");
    const { page, wire } = await visit(ann, `/chats/${chat}`);
    const held = wire.hold(/SendMessage/);
    await send(page, "Write a message", "Answer lost");
    const release = await held;
    wire.cut();
    release("drop");
    await send(page, "Write a message", "Written offline");
    await page.locator(".unsent", { hasText: "Written offline" }).waitFor();
    await page.goto(`${wire.origin}/people`);
    await shows(page, "Kith cannot be reached.");
    wire.mend();
    const messages = { nodes: [{ text: "Answer lost" }, { text: "Written offline" }] };
    await becomes(() => ben.must("query ($chat: ID!) { conversation(id: $chat) { messages { nodes { text } } } }", { chat }), { conversation: { messages } });
  },

  async "takes a HEIC that the browser has no type for, and shows a placeholder until it loads"({ ann, visit }) {
    const { page } = await visit(ann, "/");
    const buffer = execFileSync("vips", ["copy", "stdin", ".heic"], { input: (await portrait(page)).buffer });
    await page.getByLabel("Photos").setInputFiles({ name: "IMG_0001.HEIC", mimeType: "application/octet-stream", buffer });
    await button(page, "Remove photo").locator("img").evaluate((image: HTMLImageElement) => image.decode());
    await page.route("**/media/**", (route) => route.abort());
    await button(page, "Post").click();
    await goes(page.locator(".unsent"));
    await page.reload();
    await page.locator('.photos img[style*="data:image/png"]').waitFor();
    await page.unroute("**/media/**");
    await page.reload();
    await page.locator('.photos img:not([style*="data:image/png"])').evaluate((image: HTMLImageElement) => image.decode());
  },

  async "keeps a draft with its photo, and gives back a text that is refused"({ ann, visit }) {
    const { page } = await visit(ann, "/");
    const box = page.getByLabel("New post", { exact: true });
    await page.getByLabel("Photos").setInputFiles(Array.from({ length: 10 }, () => ({ name: "a.png", mimeType: "image/png", buffer: Buffer.from("a") })));
    await page.getByRole("alert").getByText("There is room for 9 photos.").waitFor();
    await box.fill("Half a thought");
    await page.getByLabel("Photos").setInputFiles(await portrait(page));
    await button(page, "Remove photo").waitFor();
    await tab(page, "People").click();
    await goes(page.getByRole("alert"));
    await page.reload();
    await tab(page, "Home").click();
    assert.equal(await box.inputValue(), "Half a thought");
    await button(page, "Remove photo").locator("img").evaluate((image: HTMLImageElement) => image.decode());

    await box.fill("x".repeat(5001));
    await button(page, "Post").click();
    await shows(page, "Not sent. Text is longer than 5000 characters.");
    await page.getByLabel("Audience").selectOption("Everyone");
    await button(page, "Edit").click();
    assert.equal(await page.getByLabel("Audience").inputValue(), "FRIENDS");
    assert.equal((await box.inputValue()).length, 5001);
    await box.fill("A whole thought");
    await button(page, "Post").click();
    await post(page, "A whole thought").getByAltText("Photo").waitFor();
  },

  async "debits once for a red packet whose answer was lost"({ ann, ben, fund, visit }) {
    await fund(ann);
    const chat = await ann.towards(ben, "openDirectConversation");
    const { page, wire } = await visit(ann, `/chats/${chat}`, phone);
    await button(page, "Red packet").click();
    await page.getByLabel("Coins").fill("2");
    await page.getByLabel("Shares").fill("3");
    await button(page, "Send packet").click();
    await shows(page, "The number of coins must be at least the number of shares");

    await page.getByLabel("Coins").fill("66");
    const held = wire.hold(/SendRedPacket/);
    await button(page, "Send packet").click();
    (await held)("drop");
    await shows(page, "Kith cannot be reached.");
    await page.reload();
    await button(page, "Red packet").click();
    assert.equal(await page.getByLabel("Coins").inputValue(), "66");
    await button(page, "Send packet").click();
    await goes(button(page, "Send packet"));

    await page.goto(`${wire.origin}/wallet`);
    await shows(page, "Wallet: 934 coins");
    await lists(page.locator(".row b"), ["-66", "+1,000"]);
  },

  async "lets a message pass a post that cannot be sent, and sends what a closed tab has left"({ ann, ben, visit }) {
    const chat = await ann.towards(ben, "openDirectConversation");
    const { page, wire } = await visit(ann, "/");
    const other = await page.context().newPage();
    await other.goto(`${wire.origin}/chats/${chat}`);
    await shows(other, "Say hello.");
    await page.getByLabel("New post", { exact: true }).fill("Held up");
    await Promise.all([wire.refuse("CreatePost"), button(page, "Post").click()]);
    await shows(page, "Not confirmed.");
    await page.close();
    await send(other, "Write a message", "Passing");
    await bubble(other, "Passing").waitFor();
    wire.mend();
    await reachesFeed(ben, "Held up");
  },

  async "does not post without a photo that is still on its way"({ ann, visit }) {
    const { page, wire } = await visit(ann, "/");
    await page.getByLabel("New post", { exact: true }).fill("Look");
    const held = wire.hold(/FinishUpload/);
    await page.getByLabel("Photos").setInputFiles(await portrait(page));
    const release = await held;
    await tab(page, "People").click();
    await shows(page, "Search for someone");
    await tab(page, "Home").click();
    assert.equal(await button(page, "Post").isDisabled(), true);
    release("deliver");
    await button(page, "Post").click();
    await post(page, "Look").getByAltText("Photo").waitFor();
  },
};
