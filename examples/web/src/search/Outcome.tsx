import { SearchX } from "lucide-react";
import type { ReactNode } from "react";

import { codeOf, explain, Refusal } from "../kith/errors";
import type { Request } from "../kith/useData";
import { Failure } from "../ui/States";

/** Shows the results of a search, or why Kith gave none. Only an outage is worth another try. */
export function Outcome({ of: request, children }: { of: Request; children: ReactNode }) {
  const refused = (reason: string) => <div className="state" role="alert"><SearchX />{reason}</div>;
  switch (request.data || request.loading ? undefined : codeOf(request.error)) {
    case "LIMIT_EXCEEDED":
      return refused(explain(request.error).replace(/^Query/, "Your search"));
    case "FORBIDDEN":
      return refused("Searching posts is turned off here. You can still search for people, communities and topics.");
    case "UNAVAILABLE":
      return <Failure error={new Refusal("Search is not available at the moment.")} retry={request.retry} />;
    default:
      return children;
  }
}
