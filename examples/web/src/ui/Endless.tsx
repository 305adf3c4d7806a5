import { Fragment, type ReactNode, useEffect, useEffectEvent, useState } from "react";

import { useReturn } from "../kith/connection";
import { nextCursor } from "../kith/pages";
import type { List } from "../kith/useList";
import { Failure, Placeholder } from "./States";
import { useOnScreen } from "./useOnScreen";

interface Props<Node> {
  list: List<Node>;
  empty: string;
  children: (node: Node) => ReactNode;
}

/** Shows a list, and fetches its next page when its end comes into view. */
export function Endless<Node>({ list, empty, children }: Props<Node>) {
  const from = list.page && nextCursor(list.page);
  if (!list.page || (list.page.edges.length === 0 && !from)) {
    return <Placeholder request={list}>{empty}</Placeholder>;
  }
  return (
    <>
      {list.page.edges.map(({ cursor, node }) => node && <Fragment key={(node as { id?: string }).id ?? cursor}>{children(node)}</Fragment>)}
      {from && <NextPage key={from} load={() => list.readPage(from)} />}
    </>
  );
}

function NextPage({ load }: { load: () => Promise<unknown> }) {
  const [ref, onScreen] = useOnScreen();
  const [error, setError] = useState<unknown>();
  const retry = () => setError(undefined);
  useReturn(retry);
  const start = useEffectEvent(() => void load().catch(setError));
  useEffect(() => {
    if (onScreen && !error) {
      start();
    }
  }, [onScreen, error]);
  return <div ref={ref} className="next-page">{error ? <Failure error={error} retry={retry} /> : <div className="skeleton"><i /></div>}</div>;
}
