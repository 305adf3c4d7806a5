import { Search } from "lucide-react";
import { useEffect, useState } from "react";

import { setParams, useRoute } from "../route";

const typingPauseMilliseconds = 200;

/** Edits one parameter of the URL. A whole search is one step for the Back button, however many pauses it had. */
export function SearchBox({ param, label, placeholder }: { param: string; label: string; placeholder: string }) {
  const value = useRoute().params[param] ?? "";
  const [draft, setDraft] = useState({ of: value, text: value });
  if (draft.of !== value) {
    setDraft({ of: value, text: value });
  }

  const commit = () => draft.text !== value && setParams({ [param]: draft.text }, value && draft.text ? "replace" : "push");
  useEffect(() => {
    const timer = setTimeout(commit, typingPauseMilliseconds);
    return () => clearTimeout(timer);
  }, [draft]);

  return (
    <label className="search">
      <Search />
      <input
        type="search" dir="auto" aria-label={label} placeholder={placeholder} autoCapitalize="none" spellCheck={false} value={draft.text}
        onChange={({ target }) => setDraft({ of: value, text: target.value })}
        onKeyDown={({ key }) => key === "Enter" && commit()}
      />
    </label>
  );
}
