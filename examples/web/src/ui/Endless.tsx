import { type ReactNode, useEffect, useEffectEvent, useState } from "react";

import { graphql } from "../generated";
import type { MoreFragment } from "../generated/graphql";
import { Failure, Placeholder, type Request } from "./States";
import { useOnScreen } from "./useOnScreen";

graphql(`fragment More on PageInfo { hasNextPage endCursor }`);

interface Props<Node> {
  request: Request & { fetchMore: (options: { variables: { after: string } }) => Promise<unknown> };
  list?: { edges: { node?: Node | null }[]; pageInfo: MoreFragment } | null;
  empty: string;
  children: (node: Node) => ReactNode;
}

/** Shows any connection, and fetches its next page when its end comes into view. */
export function Endless<Node>({ request, list, empty, children }: Props<Node>) {
  const after = list?.pageInfo.hasNextPage && list.pageInfo.endCursor;
  if (!list || (list.edges.length === 0 && !after)) {
    return <Placeholder request={request}>{empty}</Placeholder>;
  }
  return (
    <>
      {list.edges.map(({ node }) => node && children(node))}
      {after && <NextPage key={after} load={() => request.fetchMore({ variables: { after } })} />}
    </>
  );
}

function NextPage({ load }: { load: () => Promise<unknown> }) {
  const [ref, onScreen] = useOnScreen();
  const [error, setError] = useState<unknown>();
  const start = useEffectEvent(() => void load().catch(setError));
  useEffect(() => {
    if (onScreen && !error) {
      start();
    }
  }, [onScreen, error]);
  return <div ref={ref}>{error ? <Failure error={error} retry={() => setError(undefined)} /> : <div className="skeleton"><i /></div>}</div>;
}
