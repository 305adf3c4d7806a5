import assert from "node:assert/strict";
import { after, before, test, type TestContext } from "node:test";

import type { Browser, Page } from "playwright-core";

import { Wire } from "../example/wire";
import { Account, patience } from "../kith";
import { dismissAllReports } from "./api";
import { deploy, type Deployment } from "./deployment";

/** What a scenario starts with. Ann and Ben are new, and the queue of reports is empty. */
export interface Stage extends Deployment {
  t: TestContext;
  browser: Browser;
  ann: Account;
  ben: Account;
  /** Opens the console at a fragment such as "keys", signed in with a token: by default the admin's. */
  visit: (fragment: string, token?: string | null) => Promise<{ page: Page; wire: Wire }>;
}

export type Scenarios = Record<string, (stage: Stage) => Promise<void>>;

/** Declares a test for each scenario, all on one deployment. */
export function perform(kind: "embedded" | "two servers", browser: () => Browser, scenarios: Scenarios): void {
  const stops: (() => unknown)[] = [];
  let deployment: Deployment;
  before(async () => (deployment = await deploy(kind, stops)));
  after(async () => {
    for (const stop of stops.toReversed()) {
      await stop();
    }
  });

  for (const [name, act] of Object.entries(scenarios)) {
    void test(name, patience, async (t) => {
      const { kith, front, admin } = deployment;
      const [ann, ben] = await Promise.all([Account.register(kith, "ann"), Account.register(kith, "ben"), dismissAllReports(admin)]);
      const faults: string[] = [];

      async function visit(fragment: string, token: string | null = admin.token) {
        const wire = await Wire.to(front.origin, front.origin);
        const page = await watchedPage(t, browser(), wire.origin, faults);
        t.after(() => wire.close());
        if (token) {
          // Only the first load is given the token, so that a reload shows what the console itself has kept.
          const login = JSON.stringify(JSON.stringify({ token, isOwnLogin: false }));
          await page.addInitScript(`if (!window.name) { window.name = "visited"; sessionStorage.setItem("kith-console:login", ${login}); }`);
        }
        await page.goto(`${wire.origin}/admin/#/${fragment}`);
        return { page, wire };
      }

      await act({ ...deployment, t, browser: browser(), ann, ben, visit });
      assert.deepEqual(faults, []);
    });
  }
}

/** A page in a new profile. `faults` gets its errors, its violations of the security policy, and its requests to other origins. */
export async function watchedPage(t: TestContext, browser: Browser, origin: string, faults: string[]): Promise<Page> {
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, locale: "en-US" });
  t.after(() => context.close());
  context.on("weberror", (error) => faults.push(error.error().message));
  context.on("request", (request) => !request.url().startsWith(`${origin}/`) && !request.url().startsWith("data:") && faults.push(`request to ${request.url()}`));
  // Chromium logs each violation of the policy as an error. It also logs the API calls that a test cuts or has refused.
  context.on("console", (line) => line.type() === "error" && line.location().url !== `${origin}/graphql` && faults.push(line.text()));
  return context.newPage();
}
