import assert from "node:assert/strict";

import type { Page } from "playwright-core";

import { axeViolations, isTooWide } from "../axe";
import { button, entry, portrait, post, publish, send, shows } from "./screen";
import { isIndexed } from "./search";
import { desktop, phone, type Scenarios, type Stage } from "./stage";

/** What axe finds on the screen in both colour schemes, and whether it is wider than its window. */
async function faultsOf(page: Page): Promise<string[]> {
  const faults: string[] = [];
  for (const colorScheme of ["light", "dark"] as const) {
    faults.push(...(await axeViolations(page, colorScheme)));
  }
  if (await isTooWide(page)) {
    faults.push("wider than the window");
  }
  return faults.map((fault) => `${new URL(page.url()).pathname}: ${fault}`);
}

async function checkEveryScreen({ ann, ben, fund, register, visit }: Stage, width: number): Promise<void> {
  await fund(ann);
  const [cat, dan] = [await register("cat"), await register("dan")];
  const own = await ann.post(`Hello @${ben.handle}, see #bread at https://example.com/${"long".repeat(30)}`);
  await ben.make("addComment", "AddCommentInput", { postId: own, text: "A reply", replyToId: await ben.comment(own, "A comment") });
  await ben.make("createPost", "CreatePostInput", { text: "A quote", originalId: own, poll: { options: ["Yes", "long".repeat(25)] } });
  await ben.must('mutation ($id: ID!) { likePost(id: $id, emoji: "😂") { id } }', { id: own });
  await ann.must("mutation ($id: ID!) { pinPost(id: $id, pinned: true) { id } }", { id: own });
  await ann.must("mutation ($id: ID!) { addFavorite(itemId: $id) { id } likePost(id: $id) { id } }", { id: own });
  await ann.must("mutation ($id: ID!) { deletePost(id: $id) }", { id: await ann.post("Deleted") });
  await ann.must('mutation { createShortLink(url: "https://example.com/") { id } updatePrivacy(input: { isPrivate: true }) { id } }');
  await cat.towards(ann, "follow");
  await ann.towards(dan, "block");
  await cat.must('mutation ($id: ID!) { requestFriend(userId: $id, greeting: "We met at the wall") { id } }', { id: ann.id });
  const { list } = await ann.must<{ list: { id: string } }>('mutation ($id: ID!) { list: createAudienceList(name: "Family", userIds: [$id]) { id } }', { id: ben.id });
  const club = await ann.make("createCommunity", "CreateCommunityInput", { name: "Bread club", description: "One loaf a week", access: "CLOSED" });
  await ann.make("createPost", "CreatePostInput", { text: "Rye", audience: "COMMUNITY", communityId: club });
  await cat.must("mutation ($id: ID!) { joinCommunity(id: $id) { id } }", { id: club });
  const group = await ann.make("createGroup", "CreateGroupInput", { title: "Climbers", memberIds: [ben.id] });
  const hello = await ben.make("sendMessage", "SendMessageInput", { conversationId: group, text: "Hello", idempotencyKey: "hello" });
  await ann.must('mutation ($id: ID!) { reactToMessage(id: $id, emoji: "👍") { id } }', { id: hello });
  await ann.must("mutation ($id: ID!) { muteConversation(conversationId: $id, muted: true) { id } }", { id: group });
  await ann.make("sendMessage", "SendMessageInput", { conversationId: group, text: "Hello yourself", replyToId: hello, idempotencyKey: "reply" });
  const input = { conversationId: group, total: 10, shareCount: 2, idempotencyKey: "packet" };
  const sent = await ann.must<{ message: { redPacket: { id: string } } }>("mutation ($input: SendRedPacketInput!) { message: sendRedPacket(input: $input) { redPacket { id } } }", { input });
  await ben.must("mutation ($id: ID!) { grabRedPacket(id: $id) { outcome } }", { id: sent.message.redPacket.id });

  const { page: signedOut } = await visit(null, "/", width);
  await button(signedOut, "Sign in").waitFor();
  const faults = await faultsOf(signedOut);

  const { page, wire } = await visit(ann, "/", width);
  await page.getByLabel("Photos").setInputFiles(await portrait(page));
  await button(page, "Remove photo").waitFor();
  await publish(page, "A photo");
  await button(page, "Add a poll").click();
  await page.getByLabel("Audience").selectOption("Chosen friends");
  await page.getByRole("checkbox", { name: ben.handle }).waitFor();
  await page.getByRole("checkbox", { name: "Family" }).waitFor();
  await entry(post(page, "A photo"), "Edit");
  faults.push(...(await faultsOf(page)));
  await page.keyboard.press("Escape");
  await page.getByLabel("New post", { exact: true }).fill(`@${ben.handle}`);
  await page.getByRole("listbox").waitFor();
  faults.push(...(await faultsOf(page)));
  await isIndexed(ann, `hello bread ${ben.handle}`);

  const screens = {
    [`/posts/${own}`]: "Show 1 reply", [`/posts/${own}/edit`]: "Change audience", "/topics/bread": "No public post", "/favorites": "Hello", "/trash": "Deleted",
    "/search": "Trending", [`/search?q=hello+bread+${ben.handle}`]: "#bread", "/search?q=bread&tab=communities": "Bread club",
    "/people?q=ben": "@ben", [`/u/${cat.handle}`]: "Accept request", [`/u/${ann.handle}?tab=friends`]: "@ben", "/requests": "@cat", "/blocked": "@dan",
    "/friend-requests": "We met", [`/u/${cat.handle}/befriend`]: "Greeting", [`/u/${ben.handle}/remark`]: "Your name for them",
    "/contacts": "Phone numbers", "/lists": "Family", [`/lists/${list.id}`]: "Remove",
    "/communities": "Bread club", [`/communities/${club}`]: "Rye", [`/communities/${club}?tab=members`]: "Owner", [`/communities/${club}?tab=requests`]: "Approve",
    [`/communities/${club}/invite`]: "@ben", [`/communities/${club}/settings`]: "Who may post",
    "/notifications": "A comment", "/chats": "Climbers", "/chats/requests": "No requests.", [`/forward/${hello}`]: "Climbers", "/chats/new": "@ben", [`/chats/${group}/group`]: "Owner",
    [`/packets/${sent.message.redPacket.id}`]: ben.handle, "/wallet": "Red packet sent", [`/report/${ben.id}`]: "What is wrong?",
    "/settings": "Wallet", "/settings/profile": "Bio", "/settings/privacy": "Private account", "/settings/devices": "This device",
    "/settings/notifications": "By push", [`/u/${ann.handle}`]: "Hello",
    "/settings/links": "0 clicks", "/settings/notices": "Your balance was adjusted", "/settings/leave": "cannot be undone", [`/chats/${group}`]: "Hello yourself",
  };
  for (const [path, text] of Object.entries(screens)) {
    await page.goto(wire.origin + path);
    await shows(page, text);
    faults.push(...(await faultsOf(page)));
  }

  await send(page, "Write a message", "x".repeat(5001));
  await shows(page, "Not sent.");
  await button(page, "Red packet").click();
  wire.cut();
  await button(page, "Send packet").click();
  await shows(page, "Kith cannot be reached.");
  assert.deepEqual([...faults, ...(await faultsOf(page))], []);
}

async function checkFitOnAPhone({ ann, ben, visit }: Stage): Promise<void> {
  const { page, wire } = await visit(ann, "/", phone);
  await page.getByRole("tab", { name: "Discover" }).waitFor();
  const tops = await page.getByRole("tab").evaluateAll((tabs) => tabs.map((tab) => tab.getBoundingClientRect().top));

  await page.goto(`${wire.origin}/chats/${await ann.make("createGroup", "CreateGroupInput", { title: "Climbers", memberIds: [ben.id] })}`);
  const box = page.getByLabel("Write a message");
  // A placeholder has no width to read, so it is measured as a value.
  await box.fill((await box.getAttribute("placeholder"))!);
  const clipped = await box.evaluate((input) => input.scrollWidth > input.clientWidth);
  assert.deepEqual({ linesOfTabs: new Set(tops).size, clipped }, { linesOfTabs: 1, clipped: false });
}

export const accessibility: Scenarios = {
  "fits the feed's tabs and the chat's placeholder on a phone": checkFitOnAPhone,
  "passes axe's checks on every screen of a phone": (stage) => checkEveryScreen(stage, phone),
  "passes axe's checks on every screen of a desktop": (stage) => checkEveryScreen(stage, desktop),
};
