import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { backendFile, must, patience, startKith } from "./kith";

/** Runs examples/backend. */
async function launchBackend(env: Record<string, string>) {
  const child = spawn(process.execPath, ["--import", "tsx", "src/main.ts"], { cwd: backendFile("."), env: { ...env, PORT: "0" }, stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(child, "close");
  const kill = async () => {
    child.kill("SIGKILL");
    await exited;
  };
  for await (const line of createInterface(child.stdout)) {
    const origin = /http:\S+/.exec(line)?.[0];
    if (origin) return { origin, kill };
  }
  assert.fail("the backend ended without printing its address");
}

interface Activity {
  id: string;
  type: string;
  runnerId: string | null;
  subjectId: string | null;
}

void test("the example backend loses and doubles nothing when either side is killed", patience, async (t) => {
  const kith = await startKith("serve", "--sign-up", "closed", "--event-log", "1h", "--app-schema", backendFile("app.graphqls"));
  t.after(() => kith.stop());
  const folder = await mkdtemp(path.join(tmpdir(), "kith-backend-"));
  const env = { BACKEND_KEY: await kith.createKey("users,act,events"), GRAPHQL_URL: kith.endpoint, DATABASE: path.join(folder, "running.db") };
  let backend = await launchBackend(env);
  t.after(() => backend.kill().then(() => rm(folder, { recursive: true })));

  const call = async <Answer>(method: string, route: string, body?: object) => {
    const response = await fetch(backend.origin + route, { method, body: JSON.stringify(body) });
    assert.ok(response.ok, `${method} ${route}: ${response.status}`);
    return (response.status === 204 ? undefined : await response.json()) as Answer;
  };
  const activity = async () => (await call<Activity[]>("GET", "/activity")).reverse();
  const until = async (condition: () => Promise<boolean>) => {
    while (!(await condition())) await sleep(2, undefined, { signal: t.signal });
  };
  const key = { Authorization: `Bearer ${env.BACKEND_KEY}` };
  const newestPostOf = async (runner: string) => {
    const query = "query ($id: String) { user(externalId: $id) { id } }";
    if (!(await must<{ user: unknown }>(kith, key, query, { id: runner })).user) return undefined;
    const acting = { ...key, "Kith-Act-As": `external:${encodeURIComponent(runner)}` };
    return (await must<{ feed: { nodes: { id: string }[] } }>(kith, acting, "{ feed(first: 1) { nodes { id } } }")).feed.nodes[0];
  };

  const workoutsEach = 60;
  const expected: string[] = [];
  const runners = ["auth0|1", "runner/2", "走者3", "4"];
  for (const [round, runner] of runners.entries()) {
    const route = `/runners/${encodeURIComponent(runner)}`;
    for (let n = 0; n < workoutsEach; n++) expected.push(`post.created ${runner} ${round}-${n}`);
    expected.push(`user.created ${runner} ${runner}`);
    // Kith is down while these are saved, so that the backend has them all still to send when one side is killed.
    await kith.crash(async () => {
      await call("PUT", route, { name: `Runner ${round}`, club: "Harriers" });
      for (let n = 0; n < workoutsEach; n++) await call("PUT", `${route}/workouts/${round}-${n}`, { sport: "RUN", km: n + 0.5, minutes: 30 });
    });
    await until(async () => (await newestPostOf(runner)) !== undefined);
    if (round % 2 === 0) {
      await kith.crash();
    } else {
      await backend.kill();
      backend = await launchBackend(env);
    }
  }
  await until(async () => (await activity()).length >= expected.length);

  const taken = await fetch(`${backend.origin}/runners/4/workouts/0-0`, { method: "PUT", body: JSON.stringify({ sport: "RUN", km: 1, minutes: 5 }) });
  assert.equal(taken.status, 409, "another runner's workout id");

  // A runner's own like comes through the log last, so everything before it has been stored.
  const { token } = await call<{ token: string }>("POST", "/runners/4/kith-token");
  const phone = { Authorization: `Bearer ${token}` };
  const { feed } = await must<{ feed: { nodes: { id: string; data: unknown }[] } }>(kith, phone, `{ feed(kind: "workout", first: 100) { nodes { id data { sport km } } } }`);
  assert.equal(feed.nodes.length, workoutsEach);
  assert.deepEqual(feed.nodes[0]?.data, { sport: "RUN", km: workoutsEach - 0.5 });
  await must(kith, phone, "mutation ($id: ID!) { likePost(id: $id) { id } }", { id: feed.nodes[0].id });
  expected.push(`like.created 4 3-${workoutsEach - 1}`);
  await until(async () => (await activity()).some((event) => event.type === "like.created"));

  const stored = await activity();
  assert.deepEqual(stored.map((event) => `${event.type} ${event.runnerId} ${event.subjectId}`).sort(), expected.sort());
});
