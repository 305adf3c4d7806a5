import { makeVar } from "@apollo/client";
import { useReactiveVar } from "@apollo/client/react";
import { X } from "lucide-react";
import { useEffect } from "react";

import { explain } from "../kith/errors";

const problem = makeVar<{ text: string } | null>(null);
const shownForMs = 6000;

/** Tells the user why something that they did has failed. A form shows its own errors. */
export const report = (error: unknown) => void problem({ text: explain(error) });

export const dismiss = () => void problem(null);

export function Toast() {
  const shown = useReactiveVar(problem);
  useEffect(() => {
    const timer = setTimeout(dismiss, shownForMs);
    return () => clearTimeout(timer);
  }, [shown]);
  return (
    shown && (
      <div className="toast" role="alert">
        {shown.text}
        <button className="plain" aria-label="Dismiss" onClick={dismiss}><X /></button>
      </div>
    )
  );
}
