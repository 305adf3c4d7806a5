import assert from "node:assert/strict";
import { readdir, readFile } from "node:fs/promises";
import { test } from "node:test";

import { buildClientSchema, buildSchema, findBreakingChanges, getIntrospectionQuery, type IntrospectionQuery } from "graphql";

import { Account, patience, startKith } from "./kith";

void test("the served schema breaks no client of a released one", patience, async (t) => {
  const kith = await startKith("serve");
  t.after(() => kith.stop());
  const account = await Account.register(kith);
  const served = buildClientSchema(await account.must<IntrospectionQuery>(getIntrospectionQuery()));
  const releases = new URL("../../test/released/", import.meta.url);
  const commits = (await readdir(releases, { withFileTypes: true })).filter((entry) => entry.isDirectory());
  assert.notEqual(commits.length, 0);
  for (const { name } of commits) {
    const released = buildSchema(await readFile(new URL(`${name}/schema.graphqls`, releases), "utf8"));
    assert.deepEqual(findBreakingChanges(released, served).map((change) => `${name}: ${change.description}`), []);
  }
});
