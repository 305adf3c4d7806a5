import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";

import { ApolloClient, gql, HttpLink, InMemoryCache } from "@apollo/client";
import { PersistedQueryLink } from "@apollo/client/link/persisted-queries";

import { Account, patience, startKith } from "./kith";

void test("Apollo sends a query's text once, and from then on its hash", patience, async (t) => {
  const kith = await startKith("serve");
  t.after(() => kith.stop());
  const { handle, token } = await Account.register(kith);
  const sent: string[] = [];
  const http = new HttpLink({
    uri: kith.endpoint,
    headers: { authorization: `Bearer ${token}` },
    fetch(url, init) {
      sent.push(`${init?.method} ${JSON.stringify([url, init?.body]).includes("viewer") ? "text" : "hash"}`);
      return fetch(url, init);
    },
  });
  const sha256 = (query: string) => createHash("sha256").update(query).digest("hex");
  const client = new ApolloClient({ cache: new InMemoryCache(), link: new PersistedQueryLink({ sha256, useGETForHashedQueries: true }).concat(http) });

  for (let round = 0; round < 2; round++) {
    const { data } = await client.query({ query: gql("query Me { viewer { user { handle } } }"), fetchPolicy: "no-cache" });
    assert.deepEqual(data, { viewer: { __typename: "Viewer", user: { __typename: "User", handle } } });
  }
  assert.deepEqual(sent, ["GET hash", "POST text", "GET hash"]);
});
