import { type ReactNode, useEffect, useState } from "react";

import { useApi } from "../api/context";
import type { Failure } from "../api/request";
import type { List } from "../api/useList";
import type { Query } from "../api/useQuery";

const slowSeconds = 3;

/** Shows nothing at first, and a note once it has been on the page for a while. */
export function SlowNote() {
  const [isSlow, setIsSlow] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setIsSlow(true), slowSeconds * 1000);
    return () => clearTimeout(timer);
  }, []);
  return isSlow && <p className="slow quiet" role="status">Still waiting for Kith. The connection may be slow.</p>;
}

export function Loading() {
  return <div className="loading" aria-busy="true"><span className="hidden">Loading</span><i /><i /><i /><SlowNote /></div>;
}

export function Empty({ children }: { children: ReactNode }) {
  return <p className="empty">{children}</p>;
}

export function Problem({ failure, retry }: { failure: Failure; retry?: () => void }) {
  return (
    <div className="problem" role="alert">
      <span>{failure.message}</span>
      {retry && <button type="button" onClick={retry}>Try again</button>}
    </div>
  );
}

/** Says that a query is loading or has failed. It goes beside whatever data the query has. */
export function QueryState({ query: { data, failures: [failure], isLoading } }: { query: Query<unknown> }) {
  const { refresh } = useApi();
  if (isLoading) {
    return data ? <SlowNote /> : <Loading />;
  }
  return failure && <Problem failure={failure} retry={refresh} />;
}

/** Shows `children` if the list has items, and then how to go on. */
export function Paged({ list, empty, children }: { list: List<unknown>; empty: ReactNode; children: ReactNode }) {
  const hasItems = list.nodes.length > 0;
  return (
    <>
      {hasItems && children}
      {list.isLoading && (hasItems ? <SlowNote /> : <Loading />)}
      {list.failure && <Problem failure={list.failure} retry={list.retry} />}
      {!hasItems && !list.isLoading && !list.failure && <Empty>{list.hasMore ? "Nothing so far, but there is more to look through." : empty}</Empty>}
      {list.hasMore && <div className="more"><button aria-disabled={list.isLoading} onClick={list.loadMore}>Load more</button></div>}
    </>
  );
}
