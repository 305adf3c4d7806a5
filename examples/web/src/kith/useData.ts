import type { OperationVariables, TypedDocumentNode } from "@apollo/client";
import { useQuery } from "@apollo/client/react";
import { useEffect, useEffectEvent } from "react";

import { useReturn } from "./connection";
import { useChore } from "./useChore";

export interface Request<Data = unknown> {
  data: Data | undefined;
  loading: boolean;
  error: unknown;
  /** Reads it again in the background. */
  refresh: () => void;
  retry: () => void;
}

/**
 * A query that does not stay stale. What the cache has is shown at once and read again, and so it is after an error
 * and whenever the user or the connection returns. `readAgain` replaces the plain way of doing that.
 */
export function useData<Data, Variables extends OperationVariables>(
  query: TypedDocumentNode<Data, Variables>,
  variables: NoInfer<Variables>,
  readAgain?: () => Promise<unknown>,
): Request<Data> {
  // Apollo's types cannot tell whether generic variables are required. The signature above has checked them.
  const options = { query: query as TypedDocumentNode<Data>, variables: variables as OperationVariables };
  const { client, data, loading, error, refetch } = useQuery(options.query, { variables: options.variables });
  const refresh = useChore(readAgain ?? (() => client.query({ ...options, fetchPolicy: "network-only" })));

  const refreshIfCached = useEffectEvent(() => data && refresh());
  const subject = JSON.stringify(variables);
  useEffect(() => void refreshIfCached(), [subject]);
  useEffect(() => error && refresh(), [error, refresh]);
  useReturn(refresh);

  return { data, loading, error, refresh, retry: () => void refetch() };
}
