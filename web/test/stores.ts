import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rm } from "node:fs/promises";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir, userInfo } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";

// Debian keeps mariadbd in sbin, which only root has on the PATH.
const folders = [...(process.env.PATH ?? "").split(path.delimiter), "/usr/sbin"];
const find = (name: string) => folders.map((folder) => path.join(folder, name)).find(existsSync);

/** Why the tests on MySQL and Redis are skipped, or false. Under KITH_TEST_REQUIRE_SERVERS they run, and fail. */
export const withoutStores =
  !process.env.KITH_TEST_REQUIRE_SERVERS && !(find("mariadbd") && find("redis-server")) && "NOT RUN: mariadbd and redis-server are not on the PATH";

export type RunSQL = (statement: string) => Promise<unknown>;

/** Starts a throwaway MariaDB with two shards, and a Redis. Returns the flags that name them, and a way to run SQL on each shard. */
export async function startStores(): Promise<{ flags: string[]; shards: RunSQL[]; stop(): Promise<void> }> {
  const folder = await mkdtemp(path.join(tmpdir(), "kith-stores-"));
  const [data, socket, shards] = [path.join(folder, "data"), path.join(folder, "mysql.sock"), ["one", "two"]];
  const options = ["--no-defaults", `--datadir=${data}`, `--tmpdir=${folder}`, `--user=${userInfo().username}`, "--innodb-flush-log-at-trx-commit=2"];
  await promisify(execFile)("mariadb-install-db", [...options, "--auth-root-authentication-method=normal", "--skip-test-db"]);
  // To MariaDB, a folder is a database.
  await Promise.all(shards.map((shard) => mkdir(path.join(data, shard))));
  const port = await freePort();
  const stops = await Promise.all([
    startServer("mariadbd", [...options, `--socket=${socket}`, "--skip-networking", "--character-set-server=utf8mb4"], "stderr", "ready for connections"),
    startServer("redis-server", ["--bind", "127.0.0.1", "--port", String(port), "--dir", folder, "--save", ""], "stdout", "Ready to accept connections"),
  ]);
  return {
    flags: [...shards.map((shard) => `--mysql=root@unix(${socket})/${shard}`), `--redis=redis://127.0.0.1:${port}`],
    shards: shards.map((shard) => (statement) => promisify(execFile)("mariadb", ["--no-defaults", `--socket=${socket}`, "--user=root", "--execute", statement, shard])),
    async stop() {
      await Promise.all(stops.map((stop) => stop()));
      await rm(folder, { recursive: true, force: true });
    },
  };
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** Waits for the line that says that the server is ready, and returns a function that stops it. */
async function startServer(name: string, args: string[], log: "stdout" | "stderr", ready: string): Promise<() => Promise<unknown>> {
  const child = spawn(find(name) ?? name, args);
  const kill = () => child.kill("SIGKILL");
  process.once("exit", kill);
  const exited = once(child, "close").finally(() => process.off("exit", kill));
  const lines: string[] = [];
  for await (const line of createInterface(child[log])) {
    if (line.includes(ready)) {
      child[log].resume();
      return () => (kill(), exited);
    }
    lines.push(line);
  }
  throw new Error(`${name} did not start:\n${lines.join("\n")}`);
}
