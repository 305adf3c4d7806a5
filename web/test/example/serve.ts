import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { createInterface } from "node:readline";

import type { Server } from "../kith";

/** Serves the built example app in front of a server, as `vite preview` does for a user. */
export async function serveExample(kith: Server): Promise<{ origin: string; stop(): Promise<unknown> }> {
  const child = spawn(process.execPath, ["node_modules/vite/bin/vite.js", "preview", "--host", "127.0.0.1", "--port", "0"], {
    cwd: path.join(import.meta.dirname, "../../../examples/web"),
    env: { KITH_ORIGIN: kith.origin, NO_COLOR: "1" },
  });
  const kill = () => child.kill("SIGKILL");
  process.once("exit", kill);
  const exited = once(child, "close").finally(() => process.off("exit", kill));
  // The proxy complains of each request while Kith restarts, so its log is shown only if it does not start.
  let log = "";
  child.stderr.on("data", (text) => (log += text));
  for await (const line of createInterface(child.stdout)) {
    const origin = /http:\/\/[\d.:]+/.exec(line)?.[0];
    if (origin) {
      child.stdout.resume();
      return { origin, stop: () => (kill(), exited) };
    }
  }
  await exited;
  assert.fail(`the example was not served; \`make test-web\` builds it\n${log}`);
}
