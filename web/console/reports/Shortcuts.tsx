import { useEffect, useState } from "react";

const storageKey = "kith-console:shortcuts";

/** Lists one-key shortcuts, and runs them. They can be turned off, because speech input and some screen readers send single keys. */
export function Shortcuts({ keys }: { keys: Record<string, { does: string; run: () => void }> }) {
  const [isOn, setIsOn] = useState(() => localStorage.getItem(storageKey) !== "off");

  useEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      const shortcut = keys[event.key];
      if (isOn && shortcut && isMeantAsShortcut(event)) {
        event.preventDefault(); // Otherwise the letter lands in the dialog that it opens.
        shortcut.run();
      }
    }
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, [keys, isOn]);

  function turn(on: boolean) {
    localStorage.setItem(storageKey, on ? "on" : "off");
    setIsOn(on);
  }

  return (
    <div className="shortcuts">
      <label><input type="checkbox" checked={isOn} onChange={({ target }) => turn(target.checked)} /> Keyboard shortcuts</label>
      {isOn && Object.entries(keys).map(([key, { does }]) => <span key={key}><kbd>{key}</kbd> {does}</span>)}
    </div>
  );
}

function isMeantAsShortcut({ target, repeat, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  const isTyping = target instanceof Element && target.matches("input:not([type=checkbox]), textarea, select");
  return !(isTyping || repeat || ctrlKey || metaKey || altKey || document.querySelector("dialog[open]"));
}
