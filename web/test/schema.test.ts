import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";

import { buildClientSchema, buildSchema, findBreakingChanges, getIntrospectionQuery, type IntrospectionQuery } from "graphql";

import { Account, patience, startKith } from "./kith";

void test("the served schema breaks no client of the released one", patience, async (t) => {
  const kith = await startKith("serve");
  t.after(() => kith.stop());
  const account = await Account.register(kith);
  const served = buildClientSchema(await account.must<IntrospectionQuery>(getIntrospectionQuery()));
  const released = buildSchema(await readFile(new URL("../../test/released/schema.graphqls", import.meta.url), "utf8"));
  assert.deepEqual(findBreakingChanges(released, served).map((change) => change.description), []);
});
