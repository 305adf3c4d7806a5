import { type ComponentProps, type MouseEvent, useState } from "react";

import { dismiss, report } from "./Toast";

interface Props extends Omit<ComponentProps<"button">, "onClick"> {
  run: () => unknown;
  /** A question that the user has to confirm first. */
  ask?: string;
}

/** A button that changes something, and says so if that fails. */
export function Action({ run, ask, ...button }: Props) {
  const [busy, setBusy] = useState(false);
  async function act(click: MouseEvent) {
    // The second half of a double click lands on whatever the first has moved under the pointer.
    if (busy || click.detail > 1 || (ask && !confirm(ask))) {
      return;
    }
    dismiss();
    setBusy(true);
    try {
      await run();
    } catch (error) {
      report(error);
    }
    setBusy(false);
  }
  return <button type="button" aria-disabled={busy} {...button} onClick={(click) => void act(click)} />;
}
