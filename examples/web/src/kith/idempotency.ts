import { useRef } from "react";

import { Refusal } from "./errors";

/** Keys sort by the time at which they were made. */
export const newKey = () => `${Date.now()}-${crypto.getRandomValues(new Uint32Array(3)).join("-")}`;

// Kith remembers a key for 48 hours.
const safeToRepeatMs = 47 * 3600_000;

/** Refuses a stored key that is so old that sending it again could make a twin. */
export function checkAge(key: string): void {
  if (Date.now() - parseInt(key) > safeToRepeatMs) {
    throw new Refusal("This is too old to be sent again safely. See whether it arrived.");
  }
}

/** Gives a form's input the same key until it changes, so that a second try never makes a twin. */
export function useIdempotencyKey() {
  const last = useRef<{ input: string; key: string }>(null);
  return (input: object) => {
    if (last.current?.input !== JSON.stringify(input)) {
      last.current = { input: JSON.stringify(input), key: newKey() };
    }
    return last.current.key;
  };
}
