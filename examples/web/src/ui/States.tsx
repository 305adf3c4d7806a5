import { ServerError } from "@apollo/client";
import { CloudOff, Sprout } from "lucide-react";
import { type ReactNode, useEffect } from "react";

import { isOffline } from "../kith/client";

/** Kith's own messages are written for users. Those of a failed connection are not. */
export function explain(error: unknown): string {
  const unreachable = !(error instanceof Error) || error instanceof TypeError || ServerError.is(error);
  return unreachable ? "Kith cannot be reached. Try again in a moment." : error.message;
}

export interface Request {
  loading: boolean;
  error?: unknown;
  refetch: () => Promise<unknown>;
}

/** Stands in for what a query has not brought: it is on its way, has failed, or does not exist. */
export function Placeholder({ request, children }: { request: Request; children: ReactNode }) {
  if (request.loading) {
    return <div className="skeleton" role="status" aria-label="Loading"><i /><i /><i /></div>;
  }
  if (request.error) {
    return <Failure error={request.error} retry={() => void request.refetch()} />;
  }
  return <div className="state"><Sprout />{children}</div>;
}

export function Failure({ error, retry }: { error: unknown; retry: () => void }) {
  useEffect(() => {
    const retryOnceBack = (offline: boolean) => (offline ? (stop = isOffline.onNextChange(retryOnceBack)) : retry());
    let stop = isOffline.onNextChange(retryOnceBack);
    return () => stop();
  }, [retry]);
  return (
    <div className="state" role="alert">
      <CloudOff />
      {explain(error)}
      <button onClick={retry}>Try again</button>
    </div>
  );
}
