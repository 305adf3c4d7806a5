import { EventEmitter, once } from "node:events";
import { createServer, type IncomingMessage, request, type ServerResponse } from "node:http";
import { type AddressInfo, connect } from "node:net";
import type { Duplex } from "node:stream";
import { buffer } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";

type Fault = (body: string) => Promise<"deliver" | "drop"> | undefined;

/** The network between one browser and the app. It can slow or cut what goes to /graphql; the app's own files always load. */
export class Wire {
  /** Added to each answer over HTTP, in milliseconds. */
  latency = 0;
  /** The names of the operations that were sent over HTTP. */
  readonly operations: string[] = [];

  private cutOff: "all" | "socket" | "nothing" = "nothing";
  private readonly sockets = new Set<Duplex>();
  private readonly refused = new Set<string>();
  private readonly faults = new Set<Fault>();
  private readonly events = new EventEmitter();
  private readonly server = createServer((incoming, answer) => void this.pass(incoming, answer).catch(() => answer.destroy()));

  private constructor(private readonly app: URL, private readonly api: URL) {
    this.server.on("upgrade", (incoming, socket) => this.passSocket(incoming, socket));
  }

  /** `api` gets what goes to /graphql, and `app` the rest. */
  static async to(app: string, api: string): Promise<Wire> {
    const wire = new Wire(new URL(app), new URL(api));
    await once(wire.server.listen(0, "127.0.0.1"), "listening");
    return wire;
  }

  get origin(): string {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  cut(what: "all" | "socket" = "all"): void {
    this.cutOff = what;
    this.sockets.forEach((socket) => socket.destroy());
  }

  /** Fails an operation before it reaches Kith, until the wire is mended. Resolves when that has happened once. */
  refuse(operation: string): Promise<unknown> {
    this.refused.add(operation);
    return once(this.events, `refused ${operation}`);
  }

  mend(): void {
    this.cutOff = "nothing";
    this.refused.clear();
  }

  /** Resolves when Kith has answered the next request that matches, with a function that decides what becomes of that answer. */
  hold(pattern: RegExp): Promise<(fate: "deliver" | "drop") => void> {
    return new Promise((held) => {
      const fault: Fault = (body) => (pattern.test(body) ? (this.faults.delete(fault), new Promise(held)) : undefined);
      this.faults.add(fault);
    });
  }

  close(): void {
    this.cut();
    this.server.close().closeAllConnections();
  }

  private async pass(incoming: IncomingMessage, answer: ServerResponse): Promise<void> {
    const body = await buffer(incoming);
    const isGraphQL = incoming.url === "/graphql";
    if (isGraphQL) {
      const { operationName } = JSON.parse(body.toString()) as { operationName: string };
      this.operations.push(operationName);
      if (this.cutOff === "all" || this.refused.has(operationName)) {
        this.events.emit(`refused ${operationName}`);
        return fail(answer);
      }
    }
    const outgoing = request(new URL(incoming.url ?? "/", isGraphQL ? this.api : this.app), { method: incoming.method, headers: incoming.headers, agent: false });
    const [response] = (await once(outgoing.end(body), "response")) as [IncomingMessage];
    const content = await buffer(response);
    if (isGraphQL) {
      await setTimeout(this.latency);
      for (const fault of this.faults) {
        if ((await fault(body.toString())) === "drop") {
          return fail(answer);
        }
      }
    }
    answer.writeHead(response.statusCode ?? 502, response.headers).end(content);
  }

  private passSocket(incoming: IncomingMessage, socket: Duplex): void {
    if (this.cutOff !== "nothing") {
      return void socket.destroy();
    }
    const onward = connect(Number(this.api.port), this.api.hostname);
    const headers = Object.entries(incoming.headers).map(([name, value]) => `${name}: ${String(value)}\r\n`);
    onward.write(`GET ${incoming.url} HTTP/1.1\r\n${headers.join("")}\r\n`);
    const end = () => (socket.destroy(), onward.destroy(), this.sockets.delete(socket));
    this.sockets.add(socket);
    socket.on("error", end).on("close", end).pipe(onward.on("error", end).on("close", end)).pipe(socket);
  }
}

/** Breaks off within the answer. Chromium would repeat by itself a request whose connection closed before any. */
function fail(answer: ServerResponse): void {
  answer.writeHead(200, { "Content-Type": "application/json", "Content-Length": 100 }).write("{", () => answer.destroy());
}
