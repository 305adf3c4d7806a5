import { type KeyboardEvent, type MouseEvent, useRef, useState } from "react";

const doublePressMilliseconds = 400;

let lastPress = { key: "", at: 0 };
addEventListener("keydown", ({ key }) => (lastPress = { key, at: Date.now() }), { capture: true });

/**
 * Returns a dialog's handlers that ignore an echo of whatever opened it: a key that is held down or pressed twice, or the
 * second half of a double click. Otherwise the echo would type in the dialog, or confirm it unread.
 */
export function useEchoGuard() {
  const [opener] = useState(lastPress);
  const hasNewKey = useRef(false);
  return {
    onKeyDown(event: KeyboardEvent) {
      const isEcho = event.repeat || (event.key === opener.key && Date.now() - opener.at < doublePressMilliseconds);
      hasNewKey.current ||= !isEcho || event.key === "Escape" || event.key === "Tab";
      if (!hasNewKey.current) {
        event.preventDefault();
      }
    },
    onClickCapture(event: MouseEvent) {
      if (event.detail > 1 && event.target instanceof HTMLButtonElement) {
        event.preventDefault();
        event.stopPropagation();
      }
    },
  };
}
