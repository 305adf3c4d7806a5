import { useId } from "react";

import { ReasonField, type Values } from "../ui/Form";

const hoursByLabel = { "1 hour": 1, "1 day": 24, "3 days": 72, "7 days": 168, "30 days": 720, "90 days": 2160, "Until restored": "" };

/** `note` says what becomes of a suspension that the user already has. */
export function SuspensionFields({ note }: { note?: string }) {
  const id = useId();
  return (
    <>
      <p>They are signed out, and hidden from everyone with their posts and comments. {note}</p>
      <ReasonField isToldTo="the user" />
      <div className="field">
        <label htmlFor={id}>Duration</label>
        <select id={id} name="hours" defaultValue={hoursByLabel["7 days"]}>
          {Object.entries(hoursByLabel).map(([label, hours]) => <option key={label} value={hours}>{label}</option>)}
        </select>
      </div>
    </>
  );
}

/** When the suspension that SuspensionFields describes ends, if it does. */
export const suspensionEnd = ({ hours }: Values) => (hours ? new Date(Date.now() + Number(hours) * 3_600_000).toISOString() : undefined);
