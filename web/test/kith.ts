import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { randomBytes, randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

import type { FormattedExecutionResult } from "graphql";

/** Bounds a test, so that an event that never comes fails it. */
export const patience = { timeout: 120_000 };

export const demoPassword = "kith-demo";
export const testPassword = "a test's password";

/** The path of a file in examples/backend. */
export const backendFile = (name: string) => fileURLToPath(new URL(`../../examples/backend/${name}`, import.meta.url));

export interface Server {
  /** Such as http://127.0.0.1:40123. */
  origin: string;
  endpoint: string;
  /** Fails unless the server stops gracefully. */
  stop(): Promise<void>;
}

export interface Kith extends Server {
  /** Its data folder. */
  data: string;
  /** Stops, and comes back. In between, the same data is served at an address that no client knows. */
  restart(meanwhile: (aside: Server) => Promise<void>): Promise<void>;
  /** Is killed with SIGKILL, and comes back. */
  crash(meanwhile?: () => Promise<void>): Promise<void>;
  createKey(scopes: string, name?: string): Promise<string>;
  /** The line that `kith token` prints: the handle, a tab and a token. */
  printToken(handle: string): Promise<string>;
  grantAdmin(handle: string): Promise<unknown>;
  /** The latest code that it has logged for a phone number, if any. */
  codeSentTo(phone: string): string | undefined;
}

/** Runs the binary that KITH_BINARY names, on a free port and an empty database. */
export async function startKith(command: "serve" | "demo", ...flags: string[]): Promise<Kith> {
  const data = await mkdtemp(path.join(tmpdir(), "kith-web-"));
  const serve = (address: string) => launch([command, "--listen", address, "--data", data, ...flags]);
  const stores = flags.filter((flag) => /^--(mysql|redis)=/.test(flag));
  const run = (...args: string[]) => promisify(execFile)(binary(), [...args, "--data", data, ...stores], { env: {} });
  let running = await serve("127.0.0.1:0");
  return {
    ...running,
    data,
    async restart(meanwhile) {
      await running.stop();
      const aside = await serve("127.0.0.1:0");
      try {
        await meanwhile(aside);
      } finally {
        await aside.stop();
        running = await serve(new URL(running.origin).host);
      }
    },
    async crash(meanwhile) {
      await running.kill();
      try {
        await meanwhile?.();
      } finally {
        running = await serve(new URL(running.origin).host);
      }
    },
    createKey: async (scopes, name = "test") => (await run("key", "create", name, "--scope", scopes)).stdout.trim(),
    printToken: async (handle) => (await run("token", handle)).stdout.trim(),
    grantAdmin: (handle) => run("admin", "grant", handle),
    codeSentTo: (phone) => running.codes.get(phone),
    stop: () => running.stop().finally(() => rm(data, { recursive: true, force: true })),
  };
}

function binary(): string {
  assert.ok(process.env.KITH_BINARY, "KITH_BINARY must name the kith binary; `make test-web` builds it and runs these tests");
  return process.env.KITH_BINARY;
}

async function launch(args: string[]): Promise<Server & { codes: Map<string, string>; kill(): Promise<unknown> }> {
  // Kith needs the PATH to find vips. Without the rest, a developer's KITH_MYSQL cannot lead the tests to real data.
  const child = spawn(binary(), args, { env: { PATH: process.env.PATH }, stdio: ["ignore", "pipe", "pipe"] });
  const codes = new Map<string, string>();
  createInterface(child.stderr).on("line", (line) => {
    const [, phone, code] = /phone=(\S+) code=(\d+)/.exec(line) ?? [];
    return phone && code ? codes.set(phone, code) : console.error(line);
  });
  const kill = () => child.kill("SIGKILL");
  process.once("exit", kill);
  const exited = once(child, "close").finally(() => process.off("exit", kill));

  for await (const line of createInterface(child.stdout)) {
    const origin = /(http:\S+)\/graphql$/.exec(line)?.[1];
    if (origin) {
      child.stdout.resume();
      const stop = async () => {
        child.kill("SIGTERM");
        assert.deepEqual(await exited, [0, null]);
      };
      return { origin, endpoint: `${origin}/graphql`, codes, stop, kill: () => (kill(), exited) };
    }
  }
  await exited;
  assert.fail(`kith ${args.join(" ")} ended without printing its address`);
}

/** An account that acts over plain HTTP. */
export class Account {
  private constructor(
    private readonly kith: Server,
    readonly handle: string,
    readonly token: string,
    readonly id: string,
  ) {}

  static register(kith: Server, name = "user"): Promise<Account> {
    const field = "register(input: { handle: $handle, password: $password })";
    return Account.enter(kith, field, `${name}_${randomBytes(6).toString("hex")}`, testPassword);
  }

  static logIn(kith: Server, handle: string, password: string): Promise<Account> {
    return Account.enter(kith, "logIn(identifier: $handle, password: $password)", handle, password);
  }

  private static async enter(kith: Server, field: string, handle: string, password: string): Promise<Account> {
    const query = `mutation ($handle: String!, $password: String!) { login: ${field} { token viewer { user { id } } } }`;
    const { login } = await must<{ login: { token: string; viewer: { user: { id: string } } } }>(kith, {}, query, { handle, password });
    return new Account(kith, handle, login.token, login.viewer.user.id);
  }

  async post(text: string): Promise<string> {
    const query = "mutation ($text: String!) { createPost(input: { text: $text, audience: PUBLIC }) { id } }";
    return (await this.must<{ createPost: { id: string } }>(query, { text })).createPost.id;
  }

  async like(id: string): Promise<void> {
    await this.must("mutation ($id: ID!) { likePost(id: $id) { id } }", { id });
  }

  comment(postId: string, text: string): Promise<string> {
    return this.make("addComment", "AddCommentInput", { postId, text });
  }

  say(conversationId: string, text: string): Promise<string> {
    return this.make("sendMessage", "SendMessageInput", { conversationId, text, idempotencyKey: randomUUID() });
  }

  /** Calls a mutation that takes one `input`, and returns the id of its result. */
  async make(field: string, inputType: string, input: object): Promise<string> {
    return (await this.must<{ made: { id: string } }>(`mutation ($input: ${inputType}!) { made: ${field}(input: $input) { id } }`, { input })).made.id;
  }

  /** Calls a mutation that takes a `userId`, such as `follow`, and returns the id of its result. */
  async towards(other: Account, field: string): Promise<string> {
    return (await this.must<{ made: { id: string } }>(`mutation ($id: ID!) { made: ${field}(userId: $id) { id } }`, { id: other.id })).made.id;
  }

  async logOut(): Promise<void> {
    await this.must("mutation { logOut }");
  }

  must<Data>(query: string, variables?: object): Promise<Data> {
    return must(this.kith, { Authorization: `Bearer ${this.token}` }, query, variables);
  }
}

/** Sends an operation that has to succeed, and returns its data. */
export async function must<Data>(kith: Server, headers: Record<string, string>, query: string, variables?: object): Promise<Data> {
  const response = await fetch(kith.endpoint, {
    method: "POST",
    headers: { "Content-Type": "application/json", ...headers },
    body: JSON.stringify({ query, variables }),
  });
  const { data, errors } = (await response.json()) as FormattedExecutionResult<Data>;
  assert.deepEqual(errors, undefined);
  assert.ok(data);
  return data;
}
