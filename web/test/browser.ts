import { existsSync } from "node:fs";
import path from "node:path";

import { type Browser, chromium, type Page } from "playwright-core";

const programs = ["chromium", "chromium-browser", "google-chrome"];

// A microphone that beeps, and that any page may use.
const fakeMicrophone = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"];

/** Starts the Chromium that is on the PATH, with its own traffic turned off. */
export function launchChromium({ backForwardCache = false } = {}): Promise<Browser> {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const executablePath = programs.flatMap((name) => folders.map((folder) => path.join(folder, name))).find(existsSync);
  if (!executablePath) {
    throw new Error(`the browser tests need one of these on the PATH: ${programs.join(", ")}`);
  }
  return chromium.launch({
    executablePath,
    ignoreDefaultArgs: backForwardCache ? ["--disable-back-forward-cache"] : [],
    args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync", ...fakeMicrophone],
  });
}

/**
 * Loads the page again on a clock that the test controls. The page is left first, because the fake clock
 * cannot clear a timer that was started on the real one. Its requests finish, so that a jump ahead times none out.
 */
export async function reloadOnFakeClock(page: Page) {
  const address = page.url();
  await page.goto("about:blank");
  await page.clock.install();
  await page.goto(address, { waitUntil: "networkidle" });
}
