import type { Fetcher, FetcherParams, Observable } from "@graphiql/toolkit";
import { type ExecutionResult, getOperationAST, OperationTypeNode } from "graphql";
import { createClient, type Sink } from "graphql-ws";

/** Sends subscriptions over a WebSocket and everything else by POST. */
export function createFetcher(endpoint: URL): Fetcher {
  return (params, options) => {
    const headers = new Headers(options?.headers);
    const operation = options?.documentAST && getOperationAST(options.documentAST, params.operationName);
    return operation?.operation === OperationTypeNode.SUBSCRIPTION
      ? subscribe(endpoint, params, headers)
      : post(endpoint, params, headers);
  };
}

async function post(endpoint: URL, params: FetcherParams, headers: Headers): Promise<ExecutionResult> {
  headers.set("Content-Type", "application/json");
  headers.set("Accept", "application/graphql-response+json, application/json");
  const response = await fetch(endpoint, { method: "POST", headers, body: JSON.stringify(params) });
  if (!response.headers.get("Content-Type")?.includes("json")) {
    throw new Error(`HTTP ${response.status}: ${await response.text()}`);
  }
  return (await response.json()) as ExecutionResult;
}

/**
 * A socket signs in once, when it opens. Each subscription therefore has its
 * own, and runs as whoever the headers editor names at that moment.
 */
function subscribe(endpoint: URL, params: FetcherParams, headers: Headers): Observable<ExecutionResult> {
  const authorization = headers.get("Authorization");
  const client = createClient({
    url: endpoint.href.replace(/^http/, "ws"),
    connectionParams: authorization ? { authorization } : {},
    // A silent reconnection would hide the events that were missed meanwhile.
    retryAttempts: 0,
  });
  return {
    // GraphiQL passes an observer, never the callbacks that the type also allows.
    subscribe(observer: unknown) {
      const sink = observer as Sink;
      const unsubscribe = client.subscribe(params, {
        next: (result) => sink.next(result),
        error: (cause) => sink.error(describe(cause)),
        complete: () => sink.complete(),
      });
      return { unsubscribe };
    },
  };
}

/** GraphiQL prints a socket's events as `{"isTrusted": true}`. */
function describe(cause: unknown): unknown {
  if (cause instanceof CloseEvent) {
    return [{ message: `The socket closed with code ${cause.code}. ${cause.reason}`.trim() }];
  }
  return cause instanceof Event ? [{ message: "The socket could not connect." }] : cause;
}
