import type { Locator, Page } from "playwright-core";

import { button, goes } from "../example/screen";

export const dialog = (page: Page) => page.getByRole("dialog");

export const row = (page: Page, hasText: string) => page.getByRole("row").filter({ hasText });

export const region = (page: Page, name: string) => page.getByRole("region", { name, exact: true });

export const heading = (page: Page, name: string) => page.getByRole("heading", { level: 1, name });

export const alerts = (within: Page | Locator, hasText: string) => within.getByRole("alert").filter({ hasText }).waitFor();

export const queue = (page: Page) => page.getByRole("list", { name: "Queue" }).locator(".excerpt");

export const selects = (page: Page, text: string) => region(page, "Subject").locator(".evidence").getByText(text).waitFor();

export async function open(page: Page, screen: string): Promise<void> {
  await page.getByRole("navigation").getByRole("link", { name: screen }).click();
  await heading(page, screen).waitFor();
}

/** Fills the open dialog's fields by their labels, confirms, and waits until it has closed. */
export async function answer(page: Page, confirm: string, fields: Record<string, string> = {}): Promise<void> {
  for (const [label, value] of Object.entries(fields)) {
    await dialog(page).getByLabel(label, { exact: true }).fill(value);
  }
  await button(dialog(page), confirm).click();
  await goes(dialog(page));
}

/** Types as `keyboard.type` does, except that \t presses Tab. */
export async function type({ keyboard }: Page, text: string): Promise<void> {
  for (const key of text) {
    await (key === "\t" ? keyboard.press("Tab") : keyboard.type(key));
  }
}

export const hasFocus = (element: Locator) => element.evaluate((node) => node === document.activeElement);

/** Presses Tab until the element has the focus. */
export async function tabTo(element: Locator): Promise<void> {
  for (let presses = 0; !(await hasFocus(element)); presses++) {
    if (presses === 60) {
      throw new Error(`Tab does not reach ${String(await element.textContent())}`);
    }
    await element.page().keyboard.press("Tab");
  }
}

export async function signInWithToken(page: Page, token: string): Promise<void> {
  await button(page, "Token").click();
  await page.getByLabel("Token").fill(token);
  await button(page, "Sign in").click();
}
