import type { ApolloClient, OperationVariables, TypedDocumentNode } from "@apollo/client";
import { useApolloClient } from "@apollo/client/react";

import { nextCursor, type Page } from "./pages";
import { useChore } from "./useChore";
import { type Request, useData } from "./useData";

export interface List<Node, Data = unknown> extends Request<Data> {
  /** All pages so far. */
  page: Page<Node> | null | undefined;
  readPage: (from?: string) => Promise<unknown>;
  /** Reads just the first page again, in the background. */
  refreshTop: () => void;
}

/** Reads one page into the cache. Unlike `fetchMore`, it returns that page and not the whole list. */
export async function readPage<Data>(client: ApolloClient, query: TypedDocumentNode<Data, never>, variables: OperationVariables) {
  const options = { query: query as TypedDocumentNode<Data>, variables };
  const { data } = await client.query({ ...options, fetchPolicy: "no-cache" });
  client.writeQuery({ ...options, data: data as never });
  return data as Data;
}

/**
 * A connection, whose query takes its cursor as `$from` and whose field has the policy `joinedPages`.
 * A refresh reads every loaded page again, so the reader keeps their place. `refreshes` can narrow that.
 */
export function useList<Data, Variables extends { from?: string | null }, Node>(
  query: TypedDocumentNode<Data, Variables>,
  variables: NoInfer<Variables>,
  pick: (data: Data) => Page<Node> | null | undefined,
  refreshes: "all" | "below the top" | "nothing" = "all",
): List<Node, Data> {
  const client = useApolloClient();
  const read = async (from?: string) => pick(await readPage(client, query, { ...variables, from }));

  function loadedCursors(): string[] {
    const data = client.readQuery({ query, variables });
    return (data && pick(data)?.edges.map(({ cursor }) => cursor)) ?? [];
  }

  async function readAgain() {
    const [top] = loadedCursors();
    if (top && refreshes === "nothing") {
      return;
    }
    let from = refreshes === "all" ? undefined : top;
    do {
      const page = await read(from);
      from = page ? nextCursor(page) : undefined;
    } while (from && loadedCursors().slice(0, -1).includes(from));
  }

  const request = useData(query, variables, readAgain);
  const page = request.data && pick(request.data);
  const refreshTop = useChore(() => read());
  return { ...request, page, readPage: read, refreshTop };
}
