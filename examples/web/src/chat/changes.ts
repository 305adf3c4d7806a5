import { makeVar } from "@apollo/client";
import { useReactiveVar } from "@apollo/client/react";

import { graphql } from "../generated";
import { preferEvent } from "../kith/events";
import { useLive } from "../kith/useLive";
import { useOnChange } from "../kith/useOnChange";

const MessageChanged = graphql(`subscription MessageChanged { messageChanged { id text editedAt viewerReaction reactions { emoji count } } }`);

const timesStarted = makeVar(0);

/** Keeps the edits and reactions in the cache current, for the inbox and the open thread alike. */
export function useLiveChanges(): void {
  useLive(MessageChanged, { onEvent: ({ messageChanged }) => preferEvent(messageChanged), catchUp: () => timesStarted(timesStarted() + 1) });
}

/** Calls back when `useLiveChanges` listens again, and so may have missed changes. */
export const useMissedChanges = (catchUp: () => void) => useOnChange(useReactiveVar(timesStarted), catchUp);
