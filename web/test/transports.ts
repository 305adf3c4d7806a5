import { EventEmitter, on, once } from "node:events";

import type { FormattedExecutionResult, GraphQLFormattedError } from "graphql";
import * as sse from "graphql-sse";
import * as ws from "graphql-ws";
import { WebSocket } from "ws";

export interface Request {
  query: string;
  variables?: Record<string, unknown>;
}

type Result = FormattedExecutionResult<unknown, unknown>;

export type Results = AsyncIterableIterator<Result>;

/** What the two clients have in common. Neither retries, so no failure is hidden. */
export interface Client {
  run(request: Request): Results;
  /** Resolves once the server is listening. */
  subscribe(request: Request): Promise<Results>;
  dispose(): void | Promise<void>;
}

/**
 * Starts an operation, and keeps its results and its end until they are read. The clients' own `iterate`
 * waits for ever if the operation ends while it has no result to give and nobody is reading.
 */
function iterate(start: (sink: ws.Sink<Result>) => () => void): Results {
  const events = new EventEmitter();
  const received = on(events, "result", { close: ["complete"] }) as AsyncIterable<[Result]>;
  const stop = start({
    next: (result) => events.emit("result", result),
    error: (error) => events.emit("error", error),
    complete: () => events.emit("complete"),
  });
  return (async function* () {
    try {
      for await (const [result] of received) {
        yield result;
      }
    } finally {
      stop();
    }
  })();
}

export function socketClient(endpoint: string, token?: string): Client {
  const client = ws.createClient({
    url: endpoint.replace(/^http/, "ws"),
    webSocketImpl: WebSocket,
    connectionParams: token ? { Authorization: `Bearer ${token}` } : {},
    retryAttempts: 0,
  });
  const run = (request: Request) => iterate((sink) => client.subscribe(request, sink));
  return {
    run,
    async subscribe(request) {
      const results = run(request);
      // A socket's operations start in order.
      await collect(run({ query: "{ __typename }" }));
      return results;
    },
    dispose: () => client.dispose(),
  };
}

export function streamClient(endpoint: string, token?: string): Client {
  const events = new EventEmitter();
  const client = sse.createClient({
    url: endpoint,
    headers: token ? { Authorization: `Bearer ${token}` } : {},
    retryAttempts: 0,
  });
  return {
    run: (request) => iterate((sink) => client.subscribe(request, sink)),
    async subscribe(request) {
      const connected = once(events, "connected");
      const results = iterate((sink) => client.subscribe(request, sink, { connected: () => events.emit("connected") }));
      await connected;
      return results;
    },
    dispose: () => client.dispose(),
  };
}

/** Reads an operation to its end. */
export async function collect(results: Results): Promise<Result[]> {
  const all = [];
  for await (const result of results) {
    all.push(result);
  }
  return all;
}

/** Returns an operation's error codes, whether they come in a result or, as a socket's refusals do, are thrown. */
export async function errorCodes(results: Results): Promise<unknown[]> {
  let errors: GraphQLFormattedError[];
  try {
    errors = (await collect(results)).flatMap((result) => result.errors ?? []);
  } catch (thrown) {
    if (!Array.isArray(thrown)) {
      throw thrown;
    }
    errors = thrown as GraphQLFormattedError[];
  }
  return errors.map((error) => error.extensions?.code);
}
