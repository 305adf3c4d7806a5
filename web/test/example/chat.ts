import assert from "node:assert/strict";

import type { Page } from "playwright-core";

import { badge, becomes, bubble, button, confirm, entry, goes, isAt, link, lists, numbered, reads, send, setHidden, shows, tab, topOf } from "./screen";
import { phone, type Scenarios } from "./stage";

const receipt = (page: Page, text: string) => bubble(page, text).locator("small");

export const chat: Scenarios = {
  async "marks a message read only when its reader can see it"({ ann, ben, visit }) {
    const id = await ann.towards(ben, "openDirectConversation");
    for (const text of numbered("Earlier", 40)) {
      await ann.say(id, text);
    }
    const { page: bens } = await visit(ben, "/", phone);
    const { page: anns } = await visit(ann, `/u/${ben.handle}`);
    await button(anns, "Message").click();
    await reads(receipt(anns, "Earlier 40."), /Delivered$/);
    await tab(bens, "Chats").click();
    await bens.getByRole("link", { name: "Earlier 40." }).click();
    await reads(receipt(anns, "Earlier 40."), /Read$/);

    await button(bens, "Earlier messages").click();
    const first = bubble(bens, "Earlier 1.");
    await first.scrollIntoViewIfNeeded();
    const place = await topOf(first);
    await send(anns, "Write a message", "Scrolled up");
    await button(bens, "1 new message").waitFor();
    await reads(receipt(anns, "Scrolled up"), /Delivered$/);
    await isAt(first, place);
    await button(bens, "1 new message").click();
    await reads(receipt(anns, "Scrolled up"), /Read$/);

    await setHidden(bens, true);
    await send(anns, "Write a message", "Hidden");
    await reads(badge(bens, "Chats"), "1");
    await reads(receipt(anns, "Hidden"), /Delivered$/);
    assert.match(await bens.title(), /^\(\d\) Kith$/);
    await setHidden(bens, false);
    await reads(receipt(anns, "Hidden"), /Read$/);
  },

  async "catches up on recalls and on many messages after a cut"({ ann, ben, visit }) {
    const id = await ann.towards(ben, "openDirectConversation");
    await ann.say(id, "Regretted");
    await ann.say(id, "Kept");
    const { page: bens, wire } = await visit(ben, `/chats/${id}`);
    const { page: anns } = await visit(ann, `/chats/${id}`);
    await bubble(bens, "Regretted").waitFor();
    wire.cut();
    await shows(bens, "Reconnecting…");
    await confirm(await entry(bubble(anns, "Regretted"), "Recall"));
    await bubble(anns, "Recalled").waitFor();
    const missed = numbered("Missed", 110);
    for (const text of missed) {
      await ann.say(id, text);
    }
    wire.mend();
    await lists(bens.locator(".bubble .text"), ["Recalled", "Kept", ...missed]);
    await goes(bens.getByText("Reconnecting…"));
  },

  async "takes a burst of messages with few requests, and sends a failed read mark again"({ ann, ben, visit }) {
    const id = await ann.towards(ben, "openDirectConversation");
    const { page, wire } = await visit(ben, `/chats/${id}`);
    await shows(page, "Say hello.");
    const readSeq = async () => (await ann.must<{ conversation: { peerReadSeq: number } }>("query ($id: ID!) { conversation(id: $id) { peerReadSeq } }", { id })).conversation.peerReadSeq;

    // The first answers are held until the burst is over, so the count does not depend on this machine's speed.
    const held = [wire.hold(/InboxPage/), wire.hold(/MarkRead/)];
    wire.operations.length = 0;
    const burst = numbered("Quick", 120);
    for (const text of burst) {
      await ann.say(id, text);
    }
    await lists(page.locator(".bubble .text"), burst);
    (await Promise.all(held)).forEach((release) => release("deliver"));
    await becomes(readSeq, 120);
    assert.ok(wire.operations.length <= 20, wire.operations.join(" "));

    await Promise.all([wire.refuse("MarkRead"), ann.say(id, "One more")]);
    assert.equal(await readSeq(), 120);
    wire.mend();
    await becomes(readSeq, 121);
  },

  async "makes, manages and leaves a group, and follows a removal"({ ann, ben, register, visit }) {
    const cat = await register("cat");
    await cat.towards(ann, "follow");
    await ann.towards(cat, "follow");
    const { page: anns } = await visit(ann, "/chats");
    const { page: bens } = await visit(ben, "/chats", phone);
    await link(anns, "New group").click();
    await anns.getByLabel("Title").fill("Climbers");
    await anns.getByRole("checkbox", { name: ben.handle }).check();
    await button(anns, "Create group").click();
    await send(anns, "Write a message", "Welcome");
    await bens.getByRole("link", { name: "Welcome" }).click();

    await link(anns, "2 members").click();
    await anns.getByLabel("Title").fill("Hikers");
    await button(anns, "Rename").click();
    await bens.getByRole("heading", { name: "Hikers" }).waitFor();
    await anns.getByRole("checkbox", { name: cat.handle }).check();
    await button(anns, "Add to group").click();
    await link(bens, "3 members").waitFor();
    await confirm(button(anns.locator(".person", { hasText: ben.handle }), "Remove"));
    await shows(bens, "This chat is not available.");
    await tab(bens, "Chats").click();
    await shows(bens, "No chats yet.");

    await lists(anns.locator(".person small"), [`@${ann.handle}`, `@${cat.handle}`]);
    await confirm(button(anns, "Leave group"));
    await shows(anns, "No chats yet.");
  },

  async "follows a red packet as it empties, and lists its winners"({ ann, ben, fund, visit }) {
    await fund(ann);
    const conversationId = await ann.towards(ben, "openDirectConversation");
    await ann.make("sendRedPacket", "SendRedPacketInput", { conversationId, total: 1, shareCount: 1, idempotencyKey: "only" });
    const { page: anns } = await visit(ann, `/chats/${conversationId}`);
    await button(anns, "Open").waitFor();
    const { page: bens } = await visit(ben, `/chats/${conversationId}`);
    await button(bens, "Open").click();
    await bens.getByText("You won 1 coin", { exact: true }).waitFor();
    await shows(anns, "All gone");
    await link(anns, "1 coin · 0 of 1 left").click();
    await anns.locator(".row", { hasText: ben.handle }).getByText("1 coin").waitFor();
  },
};
