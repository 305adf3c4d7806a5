import { createContext, Fragment, type ReactNode, use, useMemo } from "react";

import { findMatches } from "./words";

/** The query whose matches are marked in the texts below. */
export const MarkedQuery = createContext("");

/** Returns a function like `text.slice`, whose result has the matches marked. A match may reach past either end of a slice. */
export function useMarkedSlice(text: string): (from?: number, to?: number) => ReactNode {
  const query = use(MarkedQuery);
  const matches = useMemo(() => (query ? findMatches(text, query) : []), [text, query]);
  return (from = 0, to = text.length) => {
    const within = matches.map(({ start, end }) => ({ start: Math.max(start, from), end: Math.min(end, to) })).filter(({ start, end }) => start < end);
    return (
      <>
        {within.map(({ start, end }, n) => <Fragment key={start}>{text.slice(within[n - 1]?.end ?? from, start)}<mark>{text.slice(start, end)}</mark></Fragment>)}
        {text.slice(within.at(-1)?.end ?? from, to)}
      </>
    );
  };
}
