import { ApolloClient, ApolloLink, CombinedGraphQLErrors, HttpLink, makeVar } from "@apollo/client";
import { ErrorLink } from "@apollo/client/link/error";
import { GraphQLWsLink } from "@apollo/client/link/subscriptions";
import { OperationTypeNode } from "graphql";
import { createClient } from "graphql-ws";

import { cache } from "./cache";
import { switchAccount, token } from "./session";

const credentials: Record<string, string> = token ? { authorization: `Bearer ${token}` } : {};

export const isOffline = makeVar(false);

const loginEnded = 4403;

const socket = createClient({
  url: `${location.origin.replace(/^http/, "ws")}/graphql`,
  connectionParams: credentials,
  // useLive subscribes again itself, because it has to catch up afterwards.
  retryAttempts: 0,
  on: {
    connected: () => isOffline(false),
    closed: (event) => ((event as CloseEvent).code === loginEnded ? switchAccount(null) : isOffline(true)),
  },
});

const signOutWhenTheLoginEnds = new ErrorLink(({ error }) => {
  if (CombinedGraphQLErrors.is(error) && error.errors.some((each) => each.extensions?.code === "UNAUTHENTICATED")) {
    switchAccount(null);
  }
});

const transport = ApolloLink.split(
  (operation) => operation.operationType === OperationTypeNode.SUBSCRIPTION || operation.getContext().overSocket === true,
  new GraphQLWsLink(socket),
  new HttpLink({ uri: "/graphql", headers: credentials }),
);

export const client = new ApolloClient({
  cache,
  link: signOutWhenTheLoginEnds.concat(transport),
  // A refetch after an event must not share the answer to a request sent before it.
  queryDeduplication: false,
});
