import { SendHorizontal } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";

import type { Place } from "../kith/outbox";
import { Attachments, usePhotoPicker } from "./Attachments";
import { useDraft } from "./useDraft";

/** Where a comment or a message is written. */
export function SendBox({ label, placeholder = label, place, children }: { label: string; placeholder?: string; place: Place; children?: ReactNode }) {
  const writing = useDraft(place);
  const { draft, change } = writing;
  const [photoPicker, uploading] = usePhotoPicker(writing);
  const input = useRef<HTMLInputElement>(null);
  const answered = draft.about?.id;
  useEffect(() => void (answered && input.current?.focus()), [answered]);
  return (
    <form className="send-box" onSubmit={(event) => { event.preventDefault(); writing.send(); input.current?.focus(); }}>
      <Attachments {...writing} />
      {children}
      {photoPicker}
      <input ref={input} aria-label={label} placeholder={placeholder} dir="auto" value={draft.text} onChange={({ target }) => change(() => ({ text: target.value }))} />
      <button className="primary" aria-label="Send" disabled={uploading || !writing.hasContent}><SendHorizontal /></button>
    </form>
  );
}
