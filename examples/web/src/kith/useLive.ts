import type { OperationVariables, TypedDocumentNode } from "@apollo/client";
import { useApolloClient } from "@apollo/client/react";
import { useEffect, useEffectEvent } from "react";
import { defer, merge, repeat, retry, switchMap, tap, timer } from "rxjs";

import { graphql } from "../generated";

const Listening = graphql(`query Listening { __typename }`);

interface Options<Data, Variables> {
  variables?: Variables;
  skip?: boolean;
  /** The cache has taken in the event's objects by then. */
  onEvent?: (data: Data) => void;
  /** Fetches what happened while nobody listened. Runs each time that the subscription has started. */
  catchUp?: () => unknown;
}

/** Spreads out the clients that come back after a restart. */
const pause = () => timer(500 + Math.random() * 1500);

/** Keeps a subscription going through restarts and outages, without a gap. */
export function useLive<Data, Variables extends OperationVariables>(
  query: TypedDocumentNode<Data, Variables>,
  { variables, skip, onEvent, catchUp }: Options<Data, Variables>,
): void {
  const client = useApolloClient();
  const subscribe = useEffectEvent(() => client.subscribe<Data, OperationVariables>({ query, variables }));
  const handleEvent = useEffectEvent((data?: Data) => data && onEvent?.(data));
  const handleStart = useEffectEvent(async () => await catchUp?.());
  const subject = JSON.stringify(variables);

  useEffect(() => {
    if (skip) {
      return;
    }
    const events = defer(() => subscribe()).pipe(tap(({ data }) => handleEvent(data)));
    // Kith starts a socket's operations in order: once this one is answered, the subscription listens.
    const started = defer(() => client.query({ query: Listening, fetchPolicy: "no-cache", context: { overSocket: true } }));
    const running = merge(events, started.pipe(switchMap(() => handleStart())))
      .pipe(retry({ delay: pause }), repeat({ delay: pause }))
      .subscribe();
    return () => running.unsubscribe();
  }, [client, skip, subject]);
}
