import { makeVar } from "@apollo/client";
import { useReactiveVar } from "@apollo/client/react";

import { useOnChange } from "./useOnChange";

/** True from the loss of the socket until it is open again. */
export const isOffline = makeVar(false);

export const isTabHidden = makeVar(document.hidden);
document.addEventListener("visibilitychange", () => isTabHidden(document.hidden));

/** Calls back when the user returns to the tab, or the connection to the user. */
export function useReturn(callback: () => void): void {
  const offline = useReactiveVar(isOffline);
  const isAway = useReactiveVar(isTabHidden) || offline;
  useOnChange(isAway, () => isAway || callback());
}
