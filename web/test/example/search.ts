import assert from "node:assert/strict";

import type { Page } from "playwright-core";

import { reloadOnFakeClock } from "../browser";
import type { Account } from "../kith";
import { becomes, button, goes, link, lists, numbered, post, scrollTo, shows, tab } from "./screen";
import { phone, type Scenarios } from "./stage";

const searchBox = (page: Page) => page.getByLabel("Search Kith");
const texts = (page: Page) => page.locator("article .text");
const composer = (page: Page) => page.getByLabel("New post", { exact: true });
const suggestions = (page: Page) => page.getByRole("listbox", { name: "Suggestions" }).getByRole("option");

/** Scenarios share a server, so each makes its words from an account's random handle. */
const wordOf = ({ handle }: Account) => handle.replace("_", "");

/** Waits until the index has that many posts for a reader's query. */
export function isIndexed(reader: Account, query: string, posts = 1): Promise<void> {
  const search = "query ($query: String!) { found: searchPosts(query: $query, first: 100) { nodes { id } } }";
  return becomes(async () => (await reader.must<{ found: { nodes: unknown[] } }>(search, { query })).found.nodes.length, posts);
}

/** Resolves when the page has taken in the answer to the next request that matches, or has given that request up. */
async function isDoneWith(page: Page, pattern: RegExp): Promise<void> {
  const request = await page.waitForRequest((sent) => pattern.test(sent.postData() ?? ""));
  await (await request.response())?.finished();
  await page.evaluate("new Promise((done) => requestIdleCallback(() => requestAnimationFrame(done)))");
}

export const search: Scenarios = {
  async "marks what the server matched, and keeps links and markup as they were"({ ann, ben, visit }) {
    const word = wordOf(ben);
    const text = `${word} <b>Café</b> cafés ＴＥＡ Straße 今天喝龙井茶，龙 井 ｶﾞｲﾄﾞ 한국어를 don’t don 👍 rye bread, bread rye #crumb @${ann.handle} https://example.com/oven`;
    await ben.make("createPost", "CreatePostInput", { text, audience: "FRIENDS" });
    await isIndexed(ann, word);
    const { page } = await visit(ann, `/search?q=${word}`);
    const marks = {
      "CAFE tea strasse": ["Café", "ＴＥＡ", "Straße"],
      "龙井 ガイ 국어": ["龙井", "ｶﾞｲ", "국어"],
      "don't 👍": ["don’t", "👍"],
      "“rye bread”": ["rye bread"],
      '"rye bread': ["rye", "bread", "bread", "rye"],
      '"rye crumb" oven': ["rye ", "#crumb", "oven"],
    };
    for (const [query, marked] of Object.entries(marks)) {
      await searchBox(page).fill(`${word} ${query}`);
      await becomes(() => page.locator("mark").allTextContents(), [word, ...marked]);
      assert.deepEqual(await texts(page).allTextContents(), [text]);
    }
    assert.deepEqual(await texts(page).getByRole("link").allTextContents(), ["#crumb", `@${ann.handle}`, "https://example.com/oven"]);
    await link(page, "#crumb").click();
    await page.getByRole("heading", { name: "#crumb" }).waitFor();
    await page.goBack();
    await page.locator("mark", { hasText: "oven" }).waitFor();
  },

  async "searches people, communities and topics, and shows what is trending without a query"({ ann, ben, register, visit }) {
    const word = wordOf(ben);
    await ben.must("mutation ($name: String) { updateProfile(input: { displayName: $name }) { id } }", { name: `Ben ${word}` });
    await ben.make("createCommunity", "CreateCommunityInput", { name: `Open ${word}`, access: "OPEN" });
    await ben.make("createCommunity", "CreateCommunityInput", { name: `Secret ${word}`, access: "SECRET" });
    const authors = [ann, ben, await register("cat")];
    for (const [n, text] of numbered(`#${word}`, 21).entries()) {
      await authors[n % 3]!.post(text);
    }
    await isIndexed(ann, word, 21);
    const { page } = await visit(ann, `/search?q=${word}`, phone);
    await scrollTo(post(page, `#${word} 1.`));
    assert.equal(await texts(page).count(), 21);
    for (const [name, found] of Object.entries({ People: `Ben ${word}`, Communities: `Open ${word}`, Topics: `#${word}` })) {
      await page.getByRole("tab", { name }).click();
      await lists(page.locator(".row b"), [found]);
    }
    await page.reload();
    await lists(page.locator(".row b"), [`#${word}`]);

    // Kith keeps the order of trending topics for 30 seconds, so no earlier scenario may open the screen without a query.
    await tab(page, "Search").click();
    await link(page.locator("section", { hasText: "Trending" }), `#${word}`).waitFor();
    assert.equal(await searchBox(page).inputValue(), "");
    await page.goBack();
    await becomes(() => searchBox(page).inputValue(), word);
  },

  async "says why a search has no results"({ ann, visit }) {
    const { page } = await visit(ann, `/search?q=${wordOf(ann)}`);
    await shows(page, "No post has all of those words.");
    await searchBox(page).fill("a b c d e f g h i j k");
    await shows(page, "Your search has more than 10 words.");
    await searchBox(page).fill("x".repeat(101));
    await shows(page, /^Your search .* 100 characters/);
    assert.equal(await button(page, "Try again").count(), 0);

    // The other scenarios need this server's search, so the browser is given the refusals of one without it.
    let code: string | undefined = "FORBIDDEN";
    await page.route("**/graphql", (route) =>
      code && route.request().postData()!.includes("SearchPosts")
        ? route.fulfill({ json: { data: { searchPosts: null }, errors: [{ message: "Refused.", extensions: { code } }] } })
        : route.fallback());
    await searchBox(page).fill(`${wordOf(ann)} off`);
    await shows(page, "Searching posts is turned off here.");
    code = "UNAVAILABLE";
    await searchBox(page).fill(`${wordOf(ann)} down`);
    await shows(page, "Search is not available at the moment.");
    code = undefined;
    await shows(page, "No post has all of those words.");
  },

  async "keeps to the newest search on a slow connection, and finishes one after a cut"({ ann, ben, visit }) {
    const word = wordOf(ben);
    for (const grain of ["rye", "spelt", "barley"]) {
      await ben.post(`${word} ${grain}`);
    }
    await isIndexed(ann, word, 3);
    const { page, wire } = await visit(ann, "/search");
    const [held, lateAnswer] = [wire.hold(/ rye"/), isDoneWith(page, / rye"/)];
    await searchBox(page).fill(`${word} rye`);
    const release = await held;
    await page.getByRole("status", { name: "Loading" }).waitFor();
    await searchBox(page).fill(`${word} spelt`);
    await lists(texts(page), [`${word} spelt`]);
    release("deliver");
    await lateAnswer;
    assert.deepEqual(await texts(page).allInnerTexts(), [`${word} spelt`]);

    wire.cut();
    await searchBox(page).fill(`${word} barley`);
    await shows(page, "Kith cannot be reached.");
    assert.equal(await texts(page).count(), 0);
    wire.mend();
    await lists(texts(page), [`${word} barley`]);
  },

  async "completes mentions and hashtags by keyboard and mouse"({ ann, ben, visit }) {
    const word = wordOf(ben);
    await ben.post(`#${word}_rye #${word}_spelt`);
    await becomes(async () => (await ann.must<{ found: unknown[] }>("query ($word: String!) { found: searchTopics(query: $word) { id } }", { word })).found.length, 2);
    const { page } = await visit(ann, "/");
    await composer(page).fill(`Try #${word}`);
    await lists(suggestions(page), [`#${word}_rye`, `#${word}_spelt`]);
    await page.keyboard.press("ArrowDown");
    await lists(page.locator(`[id="${await composer(page).getAttribute("aria-activedescendant")}"][aria-selected=true]`), [`#${word}_spelt`]);
    await page.keyboard.press("Enter");
    await page.keyboard.insertText(`#${word}_r`);
    await lists(suggestions(page), [`#${word}_rye`]);
    await page.keyboard.press("Escape");
    await page.keyboard.press("Enter");
    assert.equal(await composer(page).inputValue(), `Try #${word}_spelt #${word}_r\n`);

    await composer(page).fill("Ask  today");
    await composer(page).evaluate((box: HTMLTextAreaElement) => box.setSelectionRange(4, 4));
    await page.keyboard.insertText(`@${ben.handle.slice(0, -1)}`);
    await suggestions(page).click();
    await page.keyboard.type("again ");
    assert.equal(await composer(page).inputValue(), `Ask @${ben.handle} again today`);
    await button(page, "Post").click();
    await link(post(page, "again today"), `@${ben.handle}`).waitFor();
  },

  async "completes after a pause, and leaves an input method its keys"({ ann, ben, visit }) {
    const { page, wire } = await visit(ann, "/");
    const start = `@${ben.handle.slice(0, -1)}`;
    await reloadOnFakeClock(page);
    await composer(page).focus();
    await page.clock.pauseAt(Date.now() + 3_600_000);
    await page.keyboard.type(start);
    await page.clock.resume();
    await suggestions(page).waitFor();
    assert.equal(wire.operations.filter((name) => name === "CompleteMention").length, 1);

    const browser = await page.context().newCDPSession(page);
    await browser.send("Input.imeSetComposition", { text: ben.handle.at(-1)!, selectionStart: 1, selectionEnd: 1 });
    await suggestions(page).waitFor();
    await browser.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Enter" });
    assert.equal(await composer(page).inputValue(), `@${ben.handle}`);
  },

  async "offers no late completions, and lets the user write on without a connection"({ ann, ben, visit }) {
    const { page, wire } = await visit(ann, "/");
    const [held, lateAnswer] = [wire.hold(/CompleteMention/), isDoneWith(page, /CompleteMention/)];
    await composer(page).fill(`@${ann.handle}`);
    const release = await held;
    await composer(page).fill(`@${ben.handle}`);
    await lists(suggestions(page).locator("small"), [`@${ben.handle}`]);
    release("deliver");
    await lateAnswer;
    assert.deepEqual(await suggestions(page).locator("small").allInnerTexts(), [`@${ben.handle}`]);

    const refused = wire.refuse("CompleteMention");
    await page.keyboard.press("Backspace");
    await refused;
    await goes(suggestions(page));
    await page.keyboard.press("Enter");
    assert.equal(await composer(page).inputValue(), `@${ben.handle.slice(0, -1)}\n`);
  },
};
