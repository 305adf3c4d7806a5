import axe from "axe-core";
import type { Page } from "playwright-core";

/** Puts the page in a colour scheme, and returns what axe finds there. */
export async function axeViolations(page: Page, colorScheme: "light" | "dark"): Promise<string[]> {
  if (await page.evaluate("!window.axe")) {
    await page.evaluate(axe.source);
  }
  await page.emulateMedia({ colorScheme });
  const violations = await page.evaluate<axe.Result[]>('axe.run({ resultTypes: ["violations"] }).then((results) => results.violations)');
  return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${colorScheme}: ${id}: ${html}`));
}

export const isTooWide = (page: Page) => page.evaluate<boolean>("document.documentElement.scrollWidth > innerWidth");
