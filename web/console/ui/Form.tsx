import { type FormEvent, type InputHTMLAttributes, type ReactNode, useId, useRef, useState } from "react";

import { type Failure, toFailure } from "../api/request";
import { Problem, SlowNote } from "./States";

/** A form's fields by name. An empty one is undefined. */
export type Values = Record<string, string | undefined>;

interface Props {
  submit: string;
  isDangerous?: boolean;
  run: (values: Values) => Promise<unknown>;
  cancel?: { label: string; run: () => void };
  children: ReactNode;
}

/** Runs one submission at a time. After a failure it keeps what was typed, so that the admin can send it again. */
export function Form({ submit, isDangerous, run, cancel, children }: Props) {
  const [isBusy, setIsBusy] = useState(false);
  const [failure, setFailure] = useState<Failure>();
  // State changes only at the next render, which can be too late for a double press.
  const isRunning = useRef(false);

  async function onSubmit(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    if (isRunning.current) {
      return;
    }
    isRunning.current = true;
    setIsBusy(true);
    setFailure(undefined);
    try {
      await run(Object.fromEntries([...new FormData(event.currentTarget)].map(([name, value]) => [name, (value as string) || undefined])));
    } catch (error) {
      setFailure(toFailure(error));
    } finally {
      isRunning.current = false;
      setIsBusy(false);
    }
  }

  // The button is aria-disabled and not disabled, because a disabled one would lose the focus.
  return (
    <form className="stack" onSubmit={(event) => void onSubmit(event)}>
      {children}
      {failure && <Problem failure={failure} />}
      {isBusy && <SlowNote />}
      <div className="buttons end">
        {cancel && <button type="button" onClick={cancel.run}>{cancel.label}</button>}
        <button className={isDangerous ? "danger" : "primary"} aria-disabled={isBusy}>{submit}</button>
      </div>
    </form>
  );
}

export function Field({ label, hint, ...input }: { label: string; hint?: ReactNode } & InputHTMLAttributes<HTMLInputElement>) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <input id={id} autoComplete="off" aria-describedby={hint ? `${id}hint` : undefined} {...input} />
      {hint && <small id={`${id}hint`}>{hint}</small>}
    </div>
  );
}

/** `isToldTo` names the user who reads the reason in a notice. Without it, only the audit log has the reason. */
export function ReasonField({ isToldTo, required = false }: { isToldTo?: string; required?: boolean }) {
  const use = isToldTo ? `Shown to ${isToldTo}, and kept in the audit log.` : "Kept in the audit log.";
  return <Field label="Reason" name="reason" dir="auto" maxLength={1000} required={required} hint={required ? use : `Optional. ${use}`} />;
}
