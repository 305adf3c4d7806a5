import { type ComponentProps, type ReactNode, useState } from "react";

import { explain } from "../kith/errors";

/** A submitted form's values, by the names of its fields. */
export type Values = Record<string, string>;

interface Props {
  /** The label of its button. */
  submit: string;
  /** May return a word of success, for a form that stays on the screen. */
  run: (values: Values, form: HTMLFormElement) => Promise<string | void>;
  className?: string;
  children?: ReactNode;
}

/** Shows its outcome beside its button until the user changes a field. */
export function Form({ submit, run, className = "card form", children }: Props) {
  const [busy, setBusy] = useState(false);
  const [outcome, setOutcome] = useState<{ error?: string; success?: string }>({});
  async function send(form: HTMLFormElement) {
    setBusy(true);
    setOutcome({});
    try {
      setOutcome({ success: (await run(Object.fromEntries(new FormData(form)) as Values, form)) ?? undefined });
    } catch (error) {
      setOutcome({ error: explain(error) });
    }
    setBusy(false);
  }
  return (
    <form className={className} onChange={() => setOutcome({})} onSubmit={(event) => { event.preventDefault(); void send(event.currentTarget); }}>
      {children}
      {outcome.error && <p className="error" role="alert">{outcome.error}</p>}
      {outcome.success && <p className="quiet" role="status">{outcome.success}</p>}
      <button className="primary" disabled={busy}>{submit}</button>
    </form>
  );
}

export function Field({ label, ...input }: { label: string } & ComponentProps<"input">) {
  return input.type === "checkbox" ? <label className="check"><input {...input} />{label}</label> : <label>{label}<input {...input} /></label>;
}

export function Options({ labels }: { labels: Record<string, string> }) {
  return Object.entries(labels).map(([value, label]) => <option key={value} value={value}>{label}</option>);
}
