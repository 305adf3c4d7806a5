import { useRef } from "react";

/** Gives a draft the same key until it changes or is sent, so that a second try never makes a twin. */
export function useIdempotencyKey() {
  const last = useRef<{ draft: string; key: string }>(null);
  return {
    sign<Draft extends object>(input: Draft) {
      const draft = JSON.stringify(input);
      if (last.current?.draft !== draft) {
        last.current = { draft, key: crypto.getRandomValues(new Uint32Array(4)).join("-") };
      }
      return { ...input, idempotencyKey: last.current.key };
    },
    forget() {
      last.current = null;
    },
  };
}
