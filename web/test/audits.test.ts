import assert from "node:assert/strict";
import { test } from "node:test";

import { serverAudits } from "graphql-http";

import { patience, startKith } from "./kith";

void test("every audit of graphql-http passes", patience, async (t) => {
  const kith = await startKith("serve");
  t.after(() => kith.stop());

  const audits = serverAudits({ url: kith.endpoint });
  assert.equal(audits.length, 61);
  for (const audit of audits) {
    await t.test(`${audit.id} ${audit.name}`, async () => {
      const result = await audit.fn();
      if (result.status !== "ok") {
        assert.fail(`${result.reason} (HTTP ${result.response.status})`);
      }
    });
  }
});
