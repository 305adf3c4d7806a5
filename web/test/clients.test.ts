import assert from "node:assert/strict";
import { after, before, describe, test, type TestContext } from "node:test";

import { Account, type Kith, patience, startKith } from "./kith";
import { collect, errorCodes, type Results, socketClient, streamClient } from "./transports";

const transports = [
  {
    name: "graphql-ws",
    open: socketClient,
    assertSignedOut: (results: Results) => assert.rejects(collect(results), { code: 4403 }),
  },
  {
    name: "graphql-sse",
    open: streamClient,
    assertSignedOut: async (results: Results) => assert.deepEqual(await errorCodes(results), ["UNAUTHENTICATED"]),
  },
];

function notifications(cursor?: string) {
  return {
    query: "subscription ($cursor: String) { notificationAdded(after: $cursor) { cursor node { kind comment { text } } } }",
    variables: { cursor },
  };
}

/** Asserts that the next event is a like, or a comment with the given text, and returns its cursor. */
async function expectNotification(results: Results, comment?: string): Promise<string> {
  const next = await results.next();
  assert.ok(!next.done, "the subscription ended");
  assert.deepEqual(next.value.errors, undefined);
  const { cursor, node } = (next.value.data as { notificationAdded: { cursor: string; node: unknown } }).notificationAdded;
  assert.deepEqual(node, comment ? { kind: "POST_COMMENTED", comment: { text: comment } } : { kind: "POST_LIKED", comment: null });
  return cursor;
}

for (const { name, open, assertSignedOut } of transports) {
  void describe(name, patience, () => {
    let kith: Kith;
    before(async () => (kith = await startKith("serve")));
    after(() => kith.stop());

    function connect(t: TestContext, token?: string) {
      const client = open(kith.endpoint, token);
      t.after(() => client.dispose());
      return client;
    }

    void test("runs a mutation and a query", async (t) => {
      const client = connect(t, (await Account.register(kith)).token);
      const text = 'Two lines,\n\n"quoted" 🍵';
      const write = { query: "mutation ($text: String!) { createPost(input: { text: $text }) { text } }", variables: { text } };
      assert.deepEqual(await collect(client.run(write)), [{ data: { createPost: { text } } }]);
      assert.deepEqual(await collect(client.run({ query: "{ feed { nodes { text } } }" })), [{ data: { feed: { nodes: [{ text }] } } }]);
    });

    void test("gets notifications live, and from a cursor those that it missed", async (t) => {
      const [author, reader] = [await Account.register(kith), await Account.register(kith)];
      const post = await author.post("Anyone there?");

      const first = await connect(t, author.token).subscribe(notifications());
      await reader.like(post);
      const cursor = await expectNotification(first);
      // Seen here, these are in the past for the second client, as if it had been away.
      for (const text of ["missed one", "missed two"]) {
        await reader.comment(post, text);
        await expectNotification(first, text);
      }
      await first.return?.();

      const second = await connect(t, author.token).subscribe(notifications(cursor));
      await reader.comment(post, "live again");
      for (const text of ["missed one", "missed two", "live again"]) {
        await expectNotification(second, text);
      }
      await second.return?.();
    });

    void test("reports each error with its code, and goes on", async (t) => {
      const account = await Account.register(kith);
      const client = connect(t, account.token);
      for (const [request, code] of [
        [{ query: "{ viewer {" }, "BAD_USER_INPUT"],
        [{ query: "{ noSuchField }" }, "BAD_USER_INPUT"],
        [{ query: 'mutation { likePost(id: "absent") { id } }' }, "NOT_FOUND"],
        [notifications("no cursor"), "BAD_USER_INPUT"],
      ] as const) {
        assert.deepEqual(await errorCodes(client.run(request)), [code], request.query);
      }
      assert.deepEqual(await collect(client.run({ query: "{ viewer { user { handle } } }" })), [
        { data: { viewer: { user: { handle: account.handle } } } },
      ]);
    });

    void test("cannot subscribe without a token", async (t) => {
      assert.deepEqual(await errorCodes(connect(t).run(notifications())), ["UNAUTHENTICATED"]);
    });

    void test("loses its subscription on logOut, and cannot subscribe again", async (t) => {
      const account = await Account.register(kith);
      const results = await connect(t, account.token).subscribe(notifications());
      await account.logOut();
      await assertSignedOut(connect(t, account.token).run(notifications()));
      await assertSignedOut(results);
    });
  });
}
