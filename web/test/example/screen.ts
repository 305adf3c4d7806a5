import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";

import type { Locator, Page } from "playwright-core";

export const button = (within: Page | Locator, name: string) => within.getByRole("button", { name, exact: true });

/** A button or link that shows a count beside its icon, such as `Like`, or `Like 1` for that count only. */
export const counter = (within: Locator, name: string) => within.locator("footer > *", { hasText: new RegExp(`^${name}\\b`) });

export const link = (within: Page | Locator, name: string) => within.getByRole("link", { name, exact: true });

export const tab = (page: Page, name: string) => page.getByRole("navigation").getByRole("link", { name });

export const badge = (page: Page, name: string) => tab(page, name).locator(".badge");

export const post = (page: Page, hasText: string | RegExp) => page.getByRole("article").filter({ hasText });

export const bubble = (page: Page, hasText: string) => page.locator(".bubble", { hasText });

export const comment = (page: Page, text: string) => page.locator(".comment", { has: page.locator(".text", { hasText: text }) });

export const shows = (page: Page, text: string | RegExp) => page.getByRole("main").getByText(text).first().waitFor();

export const goes = (element: Locator) => element.waitFor({ state: "detached" });

/** Waits until the element's text is, or matches, what is given. */
export const reads = (element: Locator, text: string | RegExp) => element.and(element.page().getByText(text, { exact: true })).waitFor();

/** Waits until a reading is as expected, and fails with the difference. */
export async function becomes<Value>(read: () => Promise<Value>, expected: Value): Promise<void> {
  const deadline = Date.now() + 30_000;
  let value = await read();
  while (!isDeepStrictEqual(value, expected) && Date.now() < deadline) {
    await setTimeout(50);
    value = await read();
  }
  assert.deepEqual(value, expected);
}

export const lists = (elements: Locator, texts: string[]) => becomes(() => elements.allInnerTexts(), texts);

export const topOf = async (element: Locator) => (await element.boundingBox())!.y;

/** Waits until an element is within a pixel of that far down the window. */
export const isAt = (element: Locator, top: number) => becomes(async () => Math.floor(Math.abs((await topOf(element)) - top)), 0);

export async function signIn(page: Page, handle: string, password: string): Promise<void> {
  await page.getByLabel("Handle").fill(handle);
  await page.getByLabel("Password").fill(password);
  await button(page, "Sign in").click();
}

export async function publish(page: Page, text: string): Promise<void> {
  await page.getByLabel("New post", { exact: true }).fill(text);
  await button(page, "Post").click();
  await post(page, text).waitFor();
}

export async function send(page: Page, box: string, text: string): Promise<void> {
  await page.getByLabel(box).fill(text);
  await button(page, "Send").click();
}

/** Clicks a button that asks first, and says yes. Playwright says no to any other question. */
export async function confirm(target: Locator): Promise<void> {
  await Promise.all([target.page().waitForEvent("dialog").then((dialog) => dialog.accept()), target.click()]);
}

/** Opens the menu within an element, and returns one of its entries. */
export async function entry(within: Locator, name: string): Promise<Locator> {
  await within.getByRole("button", { name: /^More about/ }).click();
  return within.locator(".menu").getByText(name, { exact: true });
}

/** Scrolls down an endless list until it has this element. */
export async function scrollTo(element: Locator): Promise<void> {
  await becomes(async () => (await element.page().evaluate("scrollTo(0, document.body.scrollHeight)"), element.count()), 1);
  await element.scrollIntoViewIfNeeded();
}

/** Playwright's pages are always visible, so this tells the page otherwise. */
export function setHidden(page: Page, hidden: boolean): Promise<unknown> {
  return page.evaluate(`Object.defineProperty(document, "hidden", { value: ${hidden}, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"))`);
}

/** A picture that is taller than it is wide. */
export async function portrait(page: Page) {
  return { name: "portrait.png", mimeType: "image/png", buffer: await page.screenshot({ clip: { x: 0, y: 0, width: 200, height: 400 } }) };
}

export const numbered = (name: string, count: number) => Array.from({ length: count }, (_, n) => `${name} ${n + 1}.`);
