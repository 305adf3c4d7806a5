import { makeVar } from "@apollo/client";
import { useReactiveVar } from "@apollo/client/react";
import { X } from "lucide-react";

import { explain } from "./States";

const problem = makeVar("");

/** Tells the user why something that they did has failed. */
export function report(error: unknown): void {
  problem(explain(error));
}

export function Toast() {
  const text = useReactiveVar(problem);
  return (
    text && (
      <div className="toast" role="alert">
        {text}
        <button className="plain" aria-label="Dismiss" onClick={() => problem("")}><X /></button>
      </div>
    )
  );
}
