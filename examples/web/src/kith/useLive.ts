import type { OperationVariables, TypedDocumentNode } from "@apollo/client";
import { useEffect, useEffectEvent } from "react";
import { defer, EMPTY, merge, repeat, retry, switchMap, timer } from "rxjs";

import { graphql } from "../generated";
import { client } from "./client";

const Listening = graphql(`query Listening { __typename }`);

interface Options<Data, Variables> {
  /** Read at each attempt, so they may hold the latest cursor. A change does not resubscribe. */
  variables?: Variables;
  skip?: boolean;
  onEvent?: (data: Data) => unknown;
  /** Fetches what happened while nobody listened. Runs each time that the subscription has started. */
  catchUp: () => unknown;
}

/** Spreads out the clients that come back after a restart. */
const pause = () => timer(500 + Math.random() * 1500);

/** Keeps a subscription going through restarts and outages, without a gap. */
export function useLive<Data, Variables extends OperationVariables>(
  query: TypedDocumentNode<Data, Variables>,
  { variables, skip, onEvent, catchUp }: Options<Data, Variables>,
): void {
  const subscribe = useEffectEvent(() => client.subscribe<Data, OperationVariables>({ query, variables }));
  const handleEvent = useEffectEvent(async (data?: Data) => data && (await onEvent?.(data)));
  const handleStart = useEffectEvent(async () => await catchUp());

  useEffect(() => {
    if (skip) {
      return;
    }
    const events = defer(() => subscribe()).pipe(switchMap(({ data }) => (data ? handleEvent(data) : EMPTY)));
    // Kith starts a socket's operations in order: once this one is answered, the subscription listens.
    const started = defer(() => client.query({ query: Listening, fetchPolicy: "no-cache", context: { overSocket: true } }));
    const running = merge(events, started.pipe(switchMap(() => handleStart())))
      .pipe(retry({ delay: pause }), repeat({ delay: pause }))
      .subscribe();
    return () => running.unsubscribe();
  }, [skip]);
}
