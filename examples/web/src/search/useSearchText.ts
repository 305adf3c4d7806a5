import { type ChangeEvent, useEffect, useState } from "react";
import { NavigationType, useLocation, useNavigationType, useSearchParams } from "react-router";

import { useOnChange } from "../kith/useOnChange";

/** How long the user must stop typing before Kith is asked. */
export const typingPauseMs = 200;

/** Returns what to search for, and the props of its input. The text is in the address, so that Back and a reload return to it. */
export function useSearchText() {
  const [params, setParams] = useSearchParams();
  const inAddress = params.get("q") ?? "";
  // The address changes a moment after a key, which is too late for an input's value.
  const [text, setText] = useState(inAddress);
  const isTyping = useNavigationType() === NavigationType.Replace;
  useOnChange(useLocation().key, () => isTyping || setText(inAddress));

  const [query, setQuery] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setQuery(text), typingPauseMs);
    return () => clearTimeout(timer);
  }, [text]);

  function onChange({ target }: ChangeEvent<HTMLInputElement>) {
    setText(target.value);
    setParams({ ...Object.fromEntries(params), q: target.value }, { replace: true });
  }
  return [query.trim(), { type: "search", value: text, onChange }] as const;
}
