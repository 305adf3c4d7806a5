import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { createInterface } from "node:readline";

import type { Locator, Page } from "playwright-core";

import { demoPassword, type Server } from "./kith";

/** Serves the built example app in front of a server, as `vite preview` does for a user. */
export async function serveExample(kith: Server): Promise<{ origin: string; stop(): Promise<unknown> }> {
  const child = spawn(process.execPath, ["node_modules/vite/bin/vite.js", "preview", "--host", "127.0.0.1", "--port", "0"], {
    cwd: path.join(import.meta.dirname, "../../examples/web"),
    env: { KITH_ORIGIN: kith.origin, NO_COLOR: "1" },
  });
  const kill = () => child.kill("SIGKILL");
  process.once("exit", kill);
  const exited = once(child, "close").finally(() => process.off("exit", kill));
  // The proxy complains of each request while Kith restarts, so its log is shown only if it does not start.
  let log = "";
  child.stderr.on("data", (text) => (log += text));
  for await (const line of createInterface(child.stdout)) {
    const origin = /http:\/\/[\d.:]+/.exec(line)?.[0];
    if (origin) {
      child.stdout.resume();
      return { origin, stop: () => (kill(), exited) };
    }
  }
  await exited;
  assert.fail(`the example was not served; \`make test-web\` builds it\n${log}`);
}

export async function signIn(page: Page, handle: string, password = demoPassword): Promise<void> {
  await page.getByLabel("Handle").fill(handle);
  await page.getByLabel("Password").fill(password);
  await button(page, "Sign in").click();
}

export const button = (within: Page | Locator, name: string) => within.getByRole("button", { name, exact: true });

export const tab = (page: Page, name: string) => page.getByRole("navigation").getByRole("link", { name });

export const post = (page: Page, hasText: string) => page.getByRole("article").filter({ hasText });

/** Waits until the element's text is, or matches, what is given. */
export const reads = (element: Locator, text: string | RegExp) => element.and(element.page().getByText(text, { exact: true })).waitFor();

export async function publish(page: Page, text: string): Promise<void> {
  await page.getByLabel("New post", { exact: true }).fill(text);
  await button(page, "Post").click();
  await post(page, text).waitFor();
}

export async function send(page: Page, box: string, text: string): Promise<void> {
  await page.getByLabel(box).fill(text);
  await button(page, "Send").click();
  await page.getByRole("main").getByText(text, { exact: true }).waitFor();
}

export async function openProfile(page: Page, handle: string): Promise<void> {
  await tab(page, "People").click();
  await page.getByPlaceholder("Search everyone").fill(handle);
  await page.getByRole("link", { name: `@${handle}` }).click();
}
