import { SendHorizontal } from "lucide-react";
import { type ReactNode, useState } from "react";

import { report } from "./Toast";

interface Props {
  label: string;
  send: (text: string) => Promise<unknown>;
  children?: ReactNode;
}

/** One line of text, which stays in its box until it has been sent. */
export function SendBox({ label, send, children }: Props) {
  const [text, setText] = useState("");
  const [sending, setSending] = useState(false);
  function submit() {
    setSending(true);
    send(text).then(() => setText(""), report).finally(() => setSending(false));
  }
  return (
    <form className="send-box" onSubmit={(event) => { event.preventDefault(); submit(); }}>
      {children}
      <input aria-label={label} placeholder={label} value={text} readOnly={sending} onChange={(event) => setText(event.target.value)} />
      <button className="primary" aria-label="Send" disabled={sending || !text.trim()}><SendHorizontal /></button>
    </form>
  );
}
