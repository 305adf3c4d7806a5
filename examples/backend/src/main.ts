import { setTimeout as sleep } from "node:timers/promises";

import { serve } from "@hono/node-server";

import { openDatabase } from "./database";
import { followEvents } from "./events";
import { Kith } from "./kith";
import { mirrorRunners, postWorkouts } from "./mirror";
import { routes } from "./routes";

const { BACKEND_KEY, GRAPHQL_URL = "http://127.0.0.1:8080/graphql", DATABASE = "running.db", PORT = "3000" } = process.env;
if (!BACKEND_KEY) throw new Error("Set BACKEND_KEY to the output of: kith key create backend --scope users,act,events");

const db = openDatabase(DATABASE);
const kith = new Kith(GRAPHQL_URL, BACKEND_KEY);

/** Runs a step for ever. It pauses when there is nothing more to do, and for longer after a failure. */
async function repeat(step: typeof followEvents): Promise<never> {
  for (;;) {
    try {
      if (!(await step(db, kith))) await sleep(250);
    } catch (error) {
      console.error(`${step.name} will try again: ${String(error)}`);
      await sleep(1000);
    }
  }
}

for (const step of [mirrorRunners, postWorkouts, followEvents]) void repeat(step);

serve({ fetch: routes(db, kith).fetch, hostname: "127.0.0.1", port: Number(PORT) }, ({ port }) => {
  console.log(`Listening on http://127.0.0.1:${port}`);
});
