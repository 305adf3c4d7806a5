import assert from "node:assert/strict";

import type { Page } from "playwright-core";

import type { Account } from "../kith";
import { badge, becomes, bubble, button, confirm, entry, goes, isAt, link, lists, numbered, reads, send, setHidden, shows, tab, topOf } from "./screen";
import { phone, type Scenarios } from "./stage";

const receipt = (page: Page, text: string) => bubble(page, text).locator("small");

/** Unlike `bubble`, it does not find a reply by what that quotes. */
const said = (page: Page, text: string) => page.locator(".bubble", { has: page.locator(".text", { hasText: text }) });

const react = (by: Account, id: string, emoji: string) => by.must("mutation ($id: ID!, $emoji: String) { reactToMessage(id: $id, emoji: $emoji) { id } }", { id, emoji });

const edit = (by: Account, id: string, text: string) => by.must("mutation ($id: ID!, $text: String!) { editMessage(id: $id, text: $text) { id } }", { id, text });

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

  async "answers, edits and reacts, on a slow connection"({ ann, ben, visit }) {
    const id = await ann.towards(ben, "openDirectConversation");
    await ann.say(id, "Who brings the rope?");
    const { page: bens, wire } = await visit(ben, `/chats/${id}`, phone);
    const { page: anns } = await visit(ann, `/chats/${id}`);
    wire.latency = 400;
    await (await entry(said(bens, "rope"), "Reply")).click();
    await send(bens, "Write a message", "I do");
    await reads(said(anns, "I do").locator(".quote bdi").last(), "Who brings the rope?");

    await (await entry(said(anns, "rope"), "Edit")).click();
    await anns.getByLabel("Edit message").fill("Who brings chalk?");
    await button(anns, "Save").click();
    await reads(said(bens, "chalk").locator("small"), /Edited$/);
    await reads(said(bens, "I do").locator(".quote bdi").last(), "Who brings chalk?");

    // Ben's answer is held until Ann's later reaction has reached him, and must not undo it.
    const held = wire.hold(/ReactToMessage/);
    await (await entry(said(bens, "chalk"), "👍")).click();
    const release = await held;
    await button(anns, "👍 1").click();
    await button(bens, "👍 2").waitFor();
    release("deliver");
    await becomes(() => button(bens, "👍 2").getAttribute("aria-disabled"), "false");
    await button(anns, "👍 2").click();
    await button(bens, "👍 1").waitFor();

    await confirm(await entry(said(anns, "chalk"), "Recall"));
    await reads(said(bens, "I do").locator(".quote bdi").last(), "Recalled");
    await goes(button(bens, "👍 1"));
  },

  async "lets no late answer to a reply undo an edit of what it quotes"({ ann, ben, visit }) {
    const conversationId = await ann.towards(ben, "openDirectConversation");
    const id = await ann.make("sendMessage", "SendMessageInput", { conversationId, text: "At six", idempotencyKey: "only" });
    const { page, wire } = await visit(ben, `/chats/${conversationId}`);
    await becomes(() => Promise.resolve(wire.operations.includes("LastChange")), true);
    void wire.refuse("ChangePage"); // Catching up would repair what the answer undid.
    const held = wire.hold(/SendMessage/);
    await (await entry(said(page, "six"), "Reply")).click();
    await send(page, "Write a message", "Fine");
    const release = await held;
    await said(page, "Fine").locator(".quote").waitFor();
    await edit(ann, id, "At seven");
    await said(page, "At seven").waitFor();
    release("deliver");
    // The next message leaves only once that answer is in the cache.
    await send(page, "Write a message", "See you");
    await reads(receipt(page, "See you"), /Sent$/);
    await lists(page.locator(".bubble .text"), ["At seven", "Fine", "See you"]);
  },

  async "lets no late page of changes undo a reaction"({ ann, ben, visit }) {
    const conversationId = await ann.towards(ben, "openDirectConversation");
    const id = await ann.make("sendMessage", "SendMessageInput", { conversationId, text: "At six", idempotencyKey: "only" });
    const { page, wire } = await visit(ben, `/chats/${conversationId}`);
    async function holdCatchingUp() {
      await setHidden(page, true);
      const held = wire.hold(/ChangePage/);
      await setHidden(page, false);
      return held;
    }
    await becomes(() => Promise.resolve(wire.operations.includes("LastChange")), true);
    const releaseEmpty = await holdCatchingUp();
    await react(ann, id, "🎉");
    await button(page, "🎉 1").waitFor();
    releaseEmpty("deliver");
    const releaseOlder = await holdCatchingUp();
    await react(ann, id, "🙏");
    await button(page, "🙏 1").waitFor();
    releaseOlder("deliver");
    const releaseNext = await holdCatchingUp(); // It begins only once the older page is in the cache.
    void wire.refuse("ChangePage"); // The held request is repeated when it times out.
    await lists(page.locator(".bubble .reactions"), ["🙏 1"]);
    releaseNext("deliver");
  },

  async "catches up on edits and reactions after a cut"({ ann, ben, visit }) {
    const conversationId = await ann.towards(ben, "openDirectConversation");
    const id = await ann.make("sendMessage", "SendMessageInput", { conversationId, text: "At six", idempotencyKey: "only" });
    const { page, wire } = await visit(ben, `/chats/${conversationId}`);
    await becomes(() => Promise.resolve(wire.operations.includes("LastChange")), true);
    for (const [text, emoji] of [["At seven", "🎉"], ["At eight", "🙏"]] as const) {
      wire.cut();
      await shows(page, "Reconnecting…");
      await edit(ann, id, text);
      await react(ann, id, emoji);
      wire.mend();
      await lists(page.locator(".bubble :is(.text, .reactions)"), [text, `${emoji} 1`]);
      await goes(page.getByText("Reconnecting…"));
    }
    assert.ok(wire.operations.includes("ChangePage"), wire.operations.join(" "));
  },

  async "shows who is typing, mutes a chat, and forwards a message"({ ann, ben, visit }) {
    const id = await ann.towards(ben, "openDirectConversation");
    await ben.make("createGroup", "CreateGroupInput", { title: "Notes", memberIds: [] });
    const { page: bens, wire } = await visit(ben, `/chats/${id}`, phone);
    const { page: anns } = await visit(ann, `/chats/${id}`);
    await becomes(() => Promise.resolve(wire.operations.includes("LastChange")), true);
    await anns.getByLabel("Write a message").fill("Bring a rope");
    await shows(bens, `${ann.handle} is typing…`);
    await button(anns, "Send").click();
    await bubble(bens, "Bring a rope").waitFor();
    await goes(bens.getByText("is typing"));

    await (await entry(bens.locator(".thread > header"), "Mute for 8 hours")).click();
    await bens.getByRole("img", { name: "Muted" }).waitFor();
    await (await entry(bubble(bens, "Bring a rope"), "Forward")).click();
    await button(bens.locator(".row", { hasText: "Notes" }), "Forward").click();
    await bens.getByRole("heading", { name: "Notes" }).waitFor();
    await bens.locator(".bubble.mine", { hasText: "Bring a rope" }).waitFor();

    await tab(bens, "Chats").click();
    await ann.say(id, "Quietly");
    await reads(bens.locator(".row", { hasText: "Quietly" }).locator(".badge.muted"), "1");
    assert.equal(await badge(bens, "Chats").count(), 0);
  },

  async "lets a stranger ask, and the recipient accept or decline"({ ann, register, visit }) {
    const [cat, dan] = [await register("cat"), await register("dan")];
    const { page: anns } = await visit(ann, "/settings/privacy", phone);
    await anns.getByLabel("Who can write to me").selectOption("ANYONE");
    await button(anns, "Save").click();
    await shows(anns, "Saved.");
    await dan.say(await dan.towards(ann, "openDirectConversation"), "Buy my rope");
    const { page: cats } = await visit(cat, `/u/${ann.handle}`);
    await button(cats, "Message").click();
    await send(cats, "Write a message", "We met at the wall");
    await shows(cats, "until your request is accepted");
    await reads(receipt(cats, "We met"), /Sent$/);

    await tab(anns, "Chats").click();
    await shows(anns, "No chats yet.");
    await link(anns, "Message requests").click();
    await anns.getByRole("link", { name: "Buy my rope" }).click();
    await button(anns, "Decline").click();
    await link(anns, "Message requests").click();
    await lists(anns.locator(".row small"), ["We met at the wall"]);
    await anns.getByRole("link", { name: "We met" }).click();
    await button(anns, "Accept").click();
    await reads(receipt(cats, "We met"), /Read$/);
    await button(cats, "Record a voice note").waitFor();
    await send(anns, "Write a message", "So we did");
    await bubble(cats, "So we did").waitFor();
  },

  async "records a voice note, keeps it through a cut, and plays it"({ ann, ben, visit }) {
    const id = await ann.towards(ben, "openDirectConversation");
    const { page: anns, wire } = await visit(ann, `/chats/${id}`, phone);
    const { page: bens } = await visit(ben, `/chats/${id}`);
    await button(anns, "Record a voice note").click();
    await shows(anns, /Recording · 0:0[1-9]/);
    wire.cut();
    await button(anns, "Send the voice note").click();
    await shows(anns, "Not sent");
    wire.mend();
    await button(anns, "Send the voice note").click();
    await reads(bens.locator(".voice-note small"), /^0:(0[1-9]|[1-5]\d)$/);
    await bens.evaluate('document.querySelector("audio").play()');
    await becomes(() => bens.evaluate('document.querySelector("audio").currentTime > 0.3'), true);
    assert.equal(await anns.locator(".voice-note").count(), 1);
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
