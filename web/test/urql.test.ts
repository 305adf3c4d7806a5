import assert from "node:assert/strict";
import { EventEmitter, on, once } from "node:events";
import { test } from "node:test";

import { cacheExchange, Client, fetchExchange } from "@urql/core";

import { Account, patience, startKith } from "./kith";

void test("urql mutates, queries, and subscribes by server-sent events", patience, async (t) => {
  const kith = await startKith("serve");
  t.after(() => kith.stop());
  const [author, reader] = [await Account.register(kith), await Account.register(kith)];
  const events = new EventEmitter();
  const client = new Client({
    url: kith.endpoint,
    exchanges: [cacheExchange, fetchExchange],
    fetchSubscriptions: true,
    fetchOptions: { headers: { authorization: `Bearer ${author.token}` } },
    async fetch(url, init) {
      const response = await fetch(url, init);
      events.emit("answered", response.headers.get("content-type"));
      return response;
    },
  });

  const written = await client.mutation<{ createPost: { id: string } }>('mutation { createPost(input: { text: "Hi", audience: PUBLIC }) { id } }', {});
  assert.ifError(written.error);
  const id = written.data?.createPost.id ?? "";
  assert.deepEqual((await client.query("query ($id: ID!) { post(id: $id) { text } }", { id })).data, { post: { __typename: "Post", text: "Hi" } });

  const results = on(events, "result");
  const answered = once(events, "answered");
  const subscription = client
    .subscription<{ commentAdded: { node: { text: string } } }>("subscription ($id: ID!) { commentAdded(postId: $id) { node { text } } }", { id })
    .subscribe(({ data, error }) => events.emit("result", error ?? data?.commentAdded.node.text));
  assert.match(String(await answered), /^text\/event-stream/);
  for (const text of ["one", "two"]) {
    await reader.comment(id, text);
    assert.deepEqual((await results.next()).value, [text]);
  }
  subscription.unsubscribe();
});
