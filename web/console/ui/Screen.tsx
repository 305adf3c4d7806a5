import { RefreshCw } from "lucide-react";
import { type ReactNode, useEffect, useId, useRef } from "react";

import { useApi } from "../api/context";
import { setParams } from "../route";

/** A screen's title takes the focus when it appears, so that the keyboard and a screen reader start there. */
export function ScreenHeader({ title, children }: { title: ReactNode; children?: ReactNode }) {
  const { refresh } = useApi();
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => heading.current?.focus(), []);
  return (
    <div className="screen-header">
      <h1 ref={heading} tabIndex={-1}>{title}</h1>
      <button className="plain" aria-label="Refresh" title="Refresh" onClick={refresh}><RefreshCw /></button>
      <div className="buttons">{children}</div>
    </div>
  );
}

export function Section({ title, action, children }: { title: string; action?: ReactNode; children: ReactNode }) {
  const id = useId();
  return (
    <section className="card" aria-labelledby={id}>
      <div className="card-header"><h2 id={id}>{title}</h2>{action}</div>
      {children}
    </section>
  );
}

/** Chooses the value of one parameter of the URL. `options` has each value by its label; "" leaves the parameter out. */
export function Segments({ label, param, value, options }: { label: string; param: string; value: string; options: Record<string, string> }) {
  return (
    <div className="segments" role="group" aria-label={label}>
      {Object.entries(options).map(([name, option]) => (
        <button key={name} aria-pressed={option === value} onClick={() => option !== value && setParams({ [param]: option })}>{name}</button>
      ))}
    </div>
  );
}
