import type { FieldPolicy, Reference } from "@apollo/client";

import { graphql } from "../generated";
import type { EarlierFragment, MoreFragment } from "../generated/graphql";

graphql(`fragment More on PageInfo { hasNextPage endCursor }`);
graphql(`fragment Earlier on PageInfo { hasPreviousPage startCursor }`);

/** A page of a connection, or all its pages so far. One that is read from its end selects `Earlier` in place of `More`. */
export interface Page<Node> {
  edges: { cursor: string; node?: Node | null }[];
  pageInfo: MoreFragment | EarlierFragment;
}

/** Where the next page starts, if there is one. */
export function nextCursor({ pageInfo }: Page<unknown>): string | undefined {
  const cursor = "hasNextPage" in pageInfo ? pageInfo.hasNextPage && pageInfo.endCursor : pageInfo.hasPreviousPage && pageInfo.startCursor;
  return cursor || undefined;
}

/**
 * Joins the pages of a list, in whatever order their answers come, and never leaves a hole between two. A page takes the
 * place of what the list had from its cursor on. The rest stays only if the page reaches into it.
 */
export function joinedPages(keyArgs: string[] | false = false): FieldPolicy<Page<Reference> | null | undefined> {
  return {
    keyArgs,
    merge(list, page, { args }) {
      if (!page) {
        return page;
      }
      const above = edgesUpTo((args?.after ?? args?.before) as string | undefined, list);
      if (!above) {
        return list; // The list has started anew since this page was asked for.
      }
      const below = edgesBeyond(page, list?.edges.slice(above.length) ?? []);
      // A page that was read from the end comes oldest first.
      const edges = [...above, ...(args?.last ? page.edges.toReversed() : page.edges), ...below];
      return { ...(list && below.length > 0 ? list : page), edges: withoutRepeats(edges) };
    },
  };
}

type Edges = Page<Reference>["edges"];

/** The list's edges up to and including a cursor, or null if it has no such place. */
function edgesUpTo(cursor: string | undefined, list?: Page<Reference> | null): Edges | null {
  if (!cursor) {
    return [];
  }
  if (list && cursor === nextCursor(list)) {
    return list.edges;
  }
  const index = list?.edges.findIndex((edge) => edge.cursor === cursor) ?? -1;
  return list && index >= 0 ? list.edges.slice(0, index + 1) : null;
}

/** The old edges that follow the last one that the page has too. If it has none of them, something may lie between. */
function edgesBeyond(page: Page<Reference>, old: Edges): Edges {
  const cursors = new Set(page.edges.map(({ cursor }) => cursor));
  const lastShared = old.findLastIndex(({ cursor }) => cursors.has(cursor));
  return nextCursor(page) && lastShared >= 0 ? old.slice(lastShared + 1) : [];
}

/** An item that has moved, as a conversation does, is in two pages. */
function withoutRepeats(edges: Edges): Edges {
  const seen = new Set<string>();
  const isFirstSight = (id: string) => !seen.has(id) && seen.add(id);
  return edges.filter(({ cursor, node }) => isFirstSight(node?.__ref ?? cursor));
}
