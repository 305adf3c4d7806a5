import { useSearchParams } from "react-router";

/** Returns the chosen tab, and the row of tabs. The choice is in the address, so that Back returns to it. */
export function useTabs<Value extends string>(labels: Partial<Record<Value, string>>) {
  const [query, setQuery] = useSearchParams();
  const values = Object.keys(labels) as [Value, ...Value[]];
  const chosen = values.find((value) => value === query.get("tab")) ?? values[0];
  const choose = (tab: Value) => setQuery({ ...Object.fromEntries(query), tab }, { replace: true, preventScrollReset: true });
  const row = (
    <div className="tabs" role="tablist">
      {values.map((value) => <button key={value} role="tab" aria-selected={value === chosen} onClick={() => choose(value)}>{labels[value]}</button>)}
    </div>
  );
  return [chosen, row] as const;
}
