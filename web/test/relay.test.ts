import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { copyFile, mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";

import relay, { type ConcreteRequest, type GraphQLResponse, type ReaderFragment, type SingularReaderSelector } from "relay-runtime";

import { demoPassword, patience, startKith } from "./kith";

const root = path.join(import.meta.dirname, "../..");

/** Makes a project of the configuration and the modules in docs/relay.md, and compiles it. */
async function compileGuide(project: string): Promise<void> {
  const guide = await readFile(path.join(root, "docs/relay.md"), "utf8");
  const config = JSON.parse(/```json\n(.*?)```/s.exec(guide)?.[1] ?? "") as object;
  await writeFile(path.join(project, "relay.config.json"), JSON.stringify({ ...config, persistConfig: { file: "./persisted.json" } }));
  await writeFile(path.join(project, "persisted.json"), "{}");
  await writeFile(path.join(project, "package.json"), '{ "type": "module" }');
  await copyFile(path.join(root, "schema.graphqls"), path.join(project, "schema.graphql"));
  await mkdir(path.join(project, "src"));
  for (const [, name = "", source = ""] of guide.matchAll(/```ts\n\/\/ (\w+\.ts)\n(.*?)```/gs)) {
    await writeFile(path.join(project, "src", name), source);
  }
  await promisify(execFile)(path.join(root, "web/node_modules/.bin/relay-compiler"), { cwd: project });
}

void test("Relay compiles its guide, and pages, likes and refetches by trusted ids", patience, async (t) => {
  const project = await mkdtemp(path.join(tmpdir(), "kith-relay-"));
  t.after(() => rm(project, { recursive: true, force: true }));
  await compileGuide(project);
  const artifact = async <Kind = ConcreteRequest>(name: string) =>
    ((await import(path.join(project, "src/__generated__", `${name}.graphql.ts`))) as { default: Kind }).default;

  const kith = await startKith("demo", "--trusted-documents", path.join(project, "persisted.json"));
  t.after(() => kith.stop());
  const headers: Record<string, string> = { "content-type": "application/json" };
  const environment = new relay.Environment({
    network: relay.Network.create(async ({ id, text }, variables) => {
      assert.equal(text, null);
      const response = await fetch(kith.endpoint, {
        method: "POST",
        headers,
        body: JSON.stringify({ documentId: id, query: text, variables }),
      });
      return (await response.json()) as GraphQLResponse;
    }),
  });
  const run = async (name: string, variables = {}) => relay.fetchQuery(environment, await artifact(name), variables).toPromise();
  const read = async <Data>(fragment: string, owner: unknown) =>
    environment.lookup(relay.getSelector(await artifact<ReaderFragment>(fragment), owner) as SingularReaderSelector).data as Data;
  const commit = async (name: string, variables: Record<string, string>) => {
    const mutation = await artifact(name);
    return new Promise((onCompleted, onError) => relay.commitMutation(environment, { mutation, variables, onCompleted, onError }));
  };

  const { logIn } = (await commit("SignInMutation", { handle: "ada", password: demoPassword })) as { logIn: { token: string } };
  headers.authorization = `Bearer ${logIn.token}`;
  const query = await run("FeedQuery");
  const readFeed = async () => (await read<{ feed: { edges: { node: { id: string } }[]; pageInfo: { endCursor: string } } }>("Feed_query", query)).feed;
  const firstPage = await readFeed();
  await run("FeedPageQuery", { first: 2, after: firstPage.pageInfo.endCursor });
  const posts = (await readFeed()).edges.map(({ node }) => node);
  assert.deepEqual([firstPage.edges.length, new Set(posts.map(({ id }) => id)).size], [5, 7]);

  const likes = await Promise.all(posts.map((post) => read<{ id: string; viewerHasLiked: boolean }>("Post_post", post)));
  const unliked = posts[likes.findIndex((post) => !post.viewerHasLiked)];
  assert.ok(unliked);
  await commit("PostLikeMutation", { id: unliked.id });
  const liked = await read<{ viewerHasLiked: boolean }>("Post_post", unliked);
  assert.equal(liked.viewerHasLiked, true);
  const { node } = (await run("PostRefetchQuery", { id: unliked.id })) as { node: unknown };
  assert.deepEqual(await read("Post_post", node), liked);
});
