import { useEffect, useRef, useState } from "react";

import { useApi } from "./context";
import type { MoreFragment } from "./generated";
import type { Failure, Operation } from "./request";

export interface Page<Node> {
  nodes: (Node | null)[];
  pageInfo: MoreFragment;
}

export interface List<Node> {
  nodes: Node[];
  hasMore: boolean;
  isLoading: boolean;
  failure?: Failure;
  loadMore: () => void;
  /** Repeats the reading that failed. */
  retry: () => void;
}

interface Loaded<Node> {
  nodes: Node[];
  pageCount: number;
  /** The cursor of the next page, if there is one. */
  after?: string;
  failure?: Failure;
}

const nothing: Loaded<never> = { nodes: [], pageCount: 0 };

/** A page can be empty although more follow. This many are read in a row before the admin has to ask again. */
const emptyPagesToSkip = 5;

/** Reads a connection page by page. A refresh reads as many pages as were loaded, so the admin keeps their place. */
export function useList<Data, Variables extends { after?: string | null }, Node extends { id: string }>(
  operation: Operation<Data, Variables>,
  variables: NoInfer<Variables>,
  pick: (data: Data) => Page<Node> | null | undefined,
): List<Node> {
  const api = useApi();
  const key = JSON.stringify([operation.name, variables]);
  const [state, setState] = useState<{ key: string; loaded: Loaded<Node>; isLoading: boolean; retry?: () => void }>();
  const { loaded, isLoading, retry } = state?.key === key ? state : { loaded: nothing, isLoading: true, retry: undefined };
  // Each reading takes a number, and only the latest one may show its result.
  const latest = useRef(0);

  async function read(start: Loaded<Node>, pageCount: number): Promise<void> {
    const reading = ++latest.current;
    setState({ key, loaded: { ...loaded, failure: undefined }, isLoading: true });
    let next: Loaded<Node> = { ...start, failure: undefined };
    do {
      const { data, failures: [failure] } = await api.query(operation, { ...variables, after: next.after });
      if (reading !== latest.current) {
        return;
      }
      const page = data && pick(data);
      if (!page && failure) {
        return setState({ key, loaded: { ...loaded, failure }, isLoading: false, retry: () => void read(start, pageCount) });
      }
      next = page ? append(next, page, failure) : { ...next, after: undefined };
    } while (next.after && next.pageCount < pageCount + (next.nodes.length === start.nodes.length ? emptyPagesToSkip : 0));
    setState({ key, loaded: next, isLoading: false });
  }

  useEffect(() => {
    void read(nothing, Math.max(loaded.pageCount, 1));
    return () => void latest.current++;
  }, [api, key]);

  return {
    nodes: loaded.nodes,
    hasMore: loaded.after !== undefined,
    isLoading,
    failure: loaded.failure,
    loadMore: () => void (!isLoading && loaded.after && read(loaded, loaded.pageCount + 1)),
    retry: retry ?? api.refresh,
  };
}

function append<Node extends { id: string }>(loaded: Loaded<Node>, { nodes, pageInfo }: Page<Node>, failure?: Failure): Loaded<Node> {
  const byId = new Map([...loaded.nodes, ...nodes].flatMap((node) => (node ? [[node.id, node] as const] : [])));
  return {
    nodes: [...byId.values()],
    pageCount: loaded.pageCount + 1,
    after: pageInfo.hasNextPage ? (pageInfo.endCursor ?? loaded.after) : undefined,
    failure: loaded.failure ?? failure,
  };
}
