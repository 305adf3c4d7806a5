import { ApolloClient, ApolloLink, HttpLink } from "@apollo/client";
import { ErrorLink } from "@apollo/client/link/error";
import { GraphQLWsLink } from "@apollo/client/link/subscriptions";
import { OperationTypeNode } from "graphql";
import { createClient } from "graphql-ws";

import { createCache } from "./cache";
import { isOffline } from "./connection";
import { codeOf } from "./errors";
import { applyEventsToAnswers } from "./events";
import { repeatOutdatedQueries } from "./forget";
import { storedToken, switchAccount } from "./storage";

const closedNormally = 1000;
const loginEnded = 4403;

// A connection can die without a word. Kith answers every request within 15 seconds.
const requestTimeout = 20_000;
const pingInterval = 10_000;

const fetchOrGiveUp: typeof fetch = (url, options) =>
  fetch(url, { ...options, signal: AbortSignal.any([AbortSignal.timeout(requestTimeout), ...(options?.signal ? [options.signal] : [])]) });

/** Each login has a client of its own, so that no cached object and no socket passes from one account to the next. */
export function connect(token: string | null, onLoginEnded: () => void): ApolloClient {
  const credentials: Record<string, string> = token ? { authorization: `Bearer ${token}` } : {};
  // An answer can come late, when somebody else has signed in.
  const isCurrent = () => token !== null && token === storedToken();
  function signOut() {
    if (isCurrent()) {
      switchAccount(null);
      onLoginEnded();
    }
  }

  let awaitedPong: number | undefined;
  const socket = createClient({
    url: `${location.origin.replace(/^http/, "ws")}/graphql`,
    connectionParams: credentials,
    // useLive subscribes again itself, because it has to catch up afterwards.
    retryAttempts: 0,
    keepAlive: pingInterval,
    connectionAckWaitTimeout: pingInterval,
    on: {
      connected: () => isOffline(false),
      ping: (received) => {
        if (!received) {
          awaitedPong = window.setTimeout(() => socket.terminate(), pingInterval);
        }
      },
      pong: () => clearTimeout(awaitedPong),
      closed: (event) => {
        clearTimeout(awaitedPong);
        const { code } = event as CloseEvent;
        if (code === loginEnded) {
          signOut();
        } else if (code !== closedNormally && isCurrent()) {
          isOffline(true);
        }
      },
    },
  });

  const transport = ApolloLink.split(
    (operation) => operation.operationType === OperationTypeNode.SUBSCRIPTION || operation.getContext().overSocket === true,
    new GraphQLWsLink(socket),
    new HttpLink({ uri: "/graphql", headers: credentials, fetch: fetchOrGiveUp }),
  );

  const signOutWhenRefused = new ErrorLink(({ error }) => void (codeOf(error) === "UNAUTHENTICATED" && signOut()));

  return new ApolloClient({
    cache: createCache(),
    link: ApolloLink.from([signOutWhenRefused, repeatOutdatedQueries, applyEventsToAnswers, transport]),
    // A read after an event must not share the answer to a request sent before it.
    queryDeduplication: false,
  });
}
