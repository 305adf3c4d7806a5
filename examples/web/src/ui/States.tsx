import { CloudOff, Sprout } from "lucide-react";
import type { ReactNode } from "react";

import { explain } from "../kith/errors";
import type { Request } from "../kith/useData";

/** Stands in for what a query has not brought: it is on its way, has failed, or does not exist. */
export function Placeholder({ request, children }: { request: Request; children?: ReactNode }) {
  if (request.loading) {
    return <div className="skeleton" role="status" aria-label="Loading"><i /><i /><i /></div>;
  }
  if (request.error) {
    return <Failure error={request.error} retry={request.retry} />;
  }
  return <div className="state"><Sprout />{children}</div>;
}

export function Failure({ error, retry }: { error: unknown; retry: () => void }) {
  return (
    <div className="state" role="alert">
      <CloudOff />
      {explain(error)}
      <button type="button" onClick={retry}>Try again</button>
    </div>
  );
}
