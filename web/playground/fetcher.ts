import type { Fetcher, FetcherParams, Observable } from "@graphiql/toolkit";
import { type ExecutionResult, getOperationAST, OperationTypeNode } from "graphql";
import { type Client, createClient, type Sink } from "graphql-ws";

import { post } from "./http";
import type { Session } from "./session";

const shownEvents = 50;

/** Sends subscriptions over a WebSocket and everything else by POST. */
export function createFetcher(endpoint: URL, session: Session): Fetcher {
  return async (params, options) => {
    const headers = session.sign(new Headers(options?.headers));
    const kind = options?.documentAST && getOperationAST(options.documentAST, params.operationName)?.operation;
    if (kind === OperationTypeNode.SUBSCRIPTION) {
      return subscribe(endpoint, params, headers);
    }
    const result = await post(endpoint, params, headers);
    if (kind === OperationTypeNode.MUTATION) {
      await session.observe(result);
    }
    return result;
  };
}

/**
 * A socket signs in once, when it opens. Each subscription therefore has its
 * own, and runs as whoever the headers name at that moment.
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
    subscribe: (observer: unknown) => ({ unsubscribe: watch(client, params, observer as Sink) }),
  };
}

/**
 * GraphiQL would show a spinner until the first event, and then only the last.
 * This says when the subscription is listening, and keeps recent events in view.
 */
function watch(client: Client, params: FetcherParams, sink: Sink): () => void {
  let events: unknown[] = [];
  let ended = false;
  const show = (status: string) => ended || sink.next({ status, events });
  const end = () => {
    show("Ended.");
    ended = true;
  };
  const listening = () => show("Listening. The newest event comes first.");
  const unsubscribe = client.subscribe(params, {
    next(event) {
      events = [event, ...events].slice(0, shownEvents);
      listening();
    },
    error(cause) {
      ended = true;
      sink.error(describe(cause));
    },
    complete() {
      end();
      sink.complete();
    },
  });
  // The protocol has no acknowledgement, but Kith starts a socket's operations in order.
  const ignore = () => undefined;
  client.subscribe({ query: "{ __typename }" }, { next: listening, error: ignore, complete: ignore });
  // At once, since after a change of tabs a result would land in the new one.
  return () => {
    end();
    unsubscribe();
  };
}

/** GraphiQL prints a socket's events as `{"isTrusted": true}`. */
function describe(cause: unknown): unknown {
  if (cause instanceof CloseEvent) {
    return [{ message: `The socket closed with code ${cause.code}. ${cause.reason}`.trim() }];
  }
  return cause instanceof Event ? [{ message: "The socket could not connect." }] : cause;
}
