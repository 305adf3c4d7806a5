import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { test, type TestContext } from "node:test";

import { composeServices } from "@apollo/composition";
import { buildSubgraphSchema } from "@apollo/subgraph";
import { createGatewayRuntime } from "@graphql-hive/gateway-runtime";
import { parse } from "graphql";
import { createYoga } from "graphql-yoga";

import { Account, backendFile, must, patience, startKith, type Server } from "./kith";

/** The product's own subgraph. It adds a field to Kith's users and posts, and returns both by their external ids. */
const races = parse(`
  extend schema @link(url: "https://specs.apollo.dev/federation/v2.3", import: ["@key", "@shareable"])
  type Query { race: Race!  racePages: PageInfo }
  type Race { winner: User  reports: [Post]! }
  type User @key(fields: "externalId") { externalId: String  medals: Int }
  type Post @key(fields: "externalId") { externalId: String  verified: Boolean }
  type PageInfo @shareable { hasNextPage: Boolean!  hasPreviousPage: Boolean!  startCursor: String  endCursor: String }
`);

const racesResolvers = {
  Query: { race: () => ({ winner: { externalId: "runner-1" }, reports: [{ externalId: "open" }, { externalId: "secret" }] }) },
  User: { medals: ({ externalId }: { externalId: string }) => (externalId === "runner-1" ? 3 : 0) },
  Post: { verified: () => true },
};

async function listen(t: TestContext, handle: (...args: Parameters<RequestListener>) => unknown): Promise<Server> {
  const server = createServer((request, response) => void handle(request, response)).listen(0, "127.0.0.1");
  await once(server, "listening");
  const stop = async () => {
    server.close().closeAllConnections();
    await once(server, "close");
  };
  t.after(stop);
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { origin, endpoint: `${origin}/graphql`, stop };
}

async function startGateway(t: TestContext, kith: Server): Promise<Server> {
  const second = await listen(t, createYoga({ schema: buildSubgraphSchema({ typeDefs: races, resolvers: racesResolvers }) }));
  const { _service } = await must<{ _service: { sdl: string } }>(kith, {}, "{ _service { sdl } }");
  const composed = composeServices([
    { name: "kith", url: kith.endpoint, typeDefs: parse(_service.sdl) },
    { name: "races", url: second.endpoint, typeDefs: races },
  ]);
  assert.deepEqual(composed.errors, undefined);
  const gateway = createGatewayRuntime({
    supergraph: composed.supergraphSdl,
    logging: false,
    propagateHeaders: { fromClientToSubgraphs: ({ request }) => ({ authorization: request.headers.get("authorization") }) },
  });
  t.after(() => gateway.dispose());
  return listen(t, gateway);
}

void test("a gateway joins Kith with another subgraph, and hidden posts stay hidden", patience, async (t) => {
  const kith = await startKith("serve", "--federation", "--show-external-ids", "--app-schema", backendFile("app.graphqls"));
  t.after(() => kith.stop());
  const key = { Authorization: `Bearer ${await kith.createKey("users,act")}` };
  const { upsertUsers } = await must<{ upsertUsers: [{ id: string }] }>(kith, key, `mutation { upsertUsers(users: { externalId: "runner-1", handle: "ann" }) { id } }`);
  await must(kith, { ...key, "Kith-Act-As": "external:runner-1" }, `mutation {
    open: createPost(input: { externalId: "open", text: "Won!", audience: PUBLIC, data: { sport: RUN, km: 10, minutes: 41 } }) { id }
    secret: createPost(input: { externalId: "secret", text: "By a shortcut.", audience: ONLY_ME }) { id }
  }`);
  const { createLogin } = await must<{ createLogin: { token: string } }>(kith, key, `mutation { createLogin(userId: "${upsertUsers[0].id}") { token } }`);
  const [ann, stranger] = [{ Authorization: `Bearer ${createLogin.token}` }, { Authorization: `Bearer ${(await Account.register(kith)).token}` }];
  const gateway = await startGateway(t, kith);

  assert.deepEqual(await must(gateway, stranger, `{ user(handle: "ann") { medals posts { nodes { text verified data { km } } } } }`), {
    user: { medals: 3, posts: { nodes: [{ text: "Won!", verified: true, data: { km: 10 } }] } },
  });

  const race = "{ race { winner { handle medals } reports { text } } }";
  const winner = { handle: "ann", medals: 3 };
  assert.deepEqual(await must(gateway, ann, race), { race: { winner, reports: [{ text: "Won!" }, { text: "By a shortcut." }] } });
  // Kith answers null for the hidden post. The gateway then lacks its non-null text, and reports that as an error.
  const ask = async (headers: Record<string, string>) => {
    const response = await fetch(gateway.endpoint, { method: "POST", headers: { "Content-Type": "application/json", ...headers }, body: JSON.stringify({ query: race }) });
    const body = await response.text();
    assert.doesNotMatch(body, /shortcut/);
    return (JSON.parse(body) as { data: unknown }).data;
  };
  assert.deepEqual(await ask(stranger), { race: { winner, reports: [{ text: "Won!" }, null] } });
  assert.deepEqual(await ask({}), { race: { winner: null, reports: [null, null] } });
});
