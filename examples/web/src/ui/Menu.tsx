import { Ellipsis } from "lucide-react";
import { type ReactNode, useId } from "react";

/** Holds the links and actions that are rarely wanted, or should not be hit by accident. */
export function Menu({ label, children }: { label: string; children: ReactNode }) {
  const id = useId();
  return (
    <>
      <button type="button" className="plain" aria-label={label} popoverTarget={id}><Ellipsis /></button>
      <div id={id} className="menu" popover="auto" onClick={(click) => click.currentTarget.hidePopover()}>{children}</div>
    </>
  );
}
