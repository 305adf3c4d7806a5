import { useEffect, useEffectEvent, useRef } from "react";

/** Calls back each time that the value differs from what it was, and so not at first. */
export function useOnChange(value: unknown, callback: () => unknown): void {
  const last = useRef(value);
  const onChange = useEffectEvent(callback);
  useEffect(() => {
    if (last.current !== value) {
      last.current = value;
      onChange();
    }
  }, [value]);
}
