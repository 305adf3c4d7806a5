import { execFile } from "node:child_process";
import path from "node:path";
import { promisify } from "node:util";

import { Account, type Kith, must, startKith } from "../kith";
import { type RunSQL, startStores } from "../stores";
import { Outside } from "./outside";

/** The manifest is some app's, and has none of the console's operations. */
export const restrictions = [`--trusted-documents=${path.join(import.meta.dirname, "manifest.json")}`, "--introspection=off", "--sign-up=closed"];

export interface Deployment {
  /** The server through which tests arrange and check. */
  kith: Kith;
  /** The server that the browser uses. With two servers it has all `restrictions`, and otherwise it is `kith`. */
  front: Kith;
  outside: Outside;
  admin: Account;
  /** A key named "backend" with the scopes `users` and `act`, which has been used. */
  key: string;
  /** For what the API cannot arrange. */
  shards: RunSQL[];
}

/** Adds to `stops` what ends each part, as soon as that part runs. */
export async function deploy(kind: "embedded" | "two servers", stops: (() => unknown)[]): Promise<Deployment> {
  const outside = await Outside.start();
  stops.push(() => outside.stop());
  const stores = kind === "two servers" ? await startStores() : undefined;
  stops.push(() => stores?.stop());

  async function serve(...flags: string[]) {
    // The public URL is not the console's origin, as when admins reach the server by a private address.
    const server = await startKith("serve", "--rate-limit=off", `--public-url=${outside.origin}`, ...outside.flags, ...(stores?.flags ?? []), ...flags);
    stops.push(() => server.stop());
    return server;
  }
  const kith = await serve();
  const front = stores ? await serve(`--data=${kith.data}`, ...restrictions) : kith;

  const admin = await Account.register(kith, "admin");
  await kith.grantAdmin(admin.handle);
  const key = await kith.createKey("users,act", "backend");
  await must(kith, { Authorization: `Bearer ${key}` }, 'mutation { upsertUsers(users: [{ externalId: "first" }]) { id } }');
  await admin.post("The first post");

  const onSQLite = (statement: string) => promisify(execFile)("sqlite3", ["-cmd", ".timeout 10000", path.join(kith.data, "kith.db"), statement]);
  return { kith, front, outside, admin, key, shards: stores?.shards ?? [onSQLite] };
}
