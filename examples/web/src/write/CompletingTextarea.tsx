import { type ComponentProps, type KeyboardEvent, type SyntheticEvent, useId, useRef, useState } from "react";

import { Avatar } from "../people/Person";
import { count } from "../ui/count";
import { type Completion, nameAt, useCompletions } from "./completions";

type Props = Omit<ComponentProps<"textarea">, "value" | "onChange"> & { value: string; onChange: (text: string) => void };

/** Safari ends a composition before it sends the key that did so. That key still has this code. */
const imeKeyCode = 229;

/** A textarea that offers people after an @, and topics after a #. The focus stays in the text. */
export function CompletingTextarea({ value, onChange, ...props }: Props) {
  const textarea = useRef<HTMLTextAreaElement>(null);
  const listId = useId();
  const [caret, setCaret] = useState<number>();
  const [isDismissed, setIsDismissed] = useState(false);
  const name = caret === undefined || isDismissed ? undefined : nameAt(value, caret);
  const completions = useCompletions(name?.typed);
  const [activeText, setActiveText] = useState<string>();
  const active = Math.max(0, completions.findIndex(({ text }) => text === activeText));
  const isOpen = completions.length > 0;

  function followCaret({ currentTarget: { selectionStart, selectionEnd } }: SyntheticEvent<HTMLTextAreaElement>) {
    setCaret(selectionStart === selectionEnd ? selectionEnd : undefined);
  }

  function accept({ text }: Completion) {
    const { start, end } = name!;
    textarea.current!.setRangeText(`${text} `, start, value[end] === " " ? end + 1 : end, "end");
    setCaret(textarea.current!.selectionEnd);
    onChange(textarea.current!.value);
  }

  function onKeyDown(event: KeyboardEvent) {
    // An input method needs these keys to choose characters. The list stays open for a tap, since Android composes every word.
    const isComposing = event.nativeEvent.isComposing || event.keyCode === imeKeyCode;
    if (!isOpen || isComposing || event.shiftKey || event.ctrlKey || event.altKey || event.metaKey) {
      return;
    }
    const move = (by: number) => setActiveText(completions.at((active + by) % completions.length)!.text);
    const choose = () => accept(completions[active]!);
    const action = { ArrowDown: () => move(1), ArrowUp: () => move(-1), Enter: choose, Tab: choose, Escape: () => setIsDismissed(true) }[event.key];
    if (action) {
      event.preventDefault();
      action();
    }
  }

  return (
    <div className="completing">
      <textarea {...props} ref={textarea} value={value} aria-autocomplete="list"
        aria-controls={isOpen ? listId : undefined} aria-activedescendant={isOpen ? `${listId}-${active}` : undefined}
        onKeyDown={onKeyDown} onSelect={followCaret} onBlur={() => setCaret(undefined)}
        onChange={(event) => { followCaret(event); setIsDismissed(false); setActiveText(undefined); onChange(event.target.value); }} />
      <span className="unseen" aria-live="polite">{isOpen && count(completions.length, "suggestion")}</span>
      {isOpen && (
        <div id={listId} className="menu" role="listbox" aria-label="Suggestions" onMouseDown={(event) => event.preventDefault()}>
          {completions.map((completion, n) => (
            <div key={completion.text} id={`${listId}-${n}`} className="row" role="option" aria-selected={n === active} onClick={() => accept(completion)}>
              {completion.person && <Avatar of={completion.person} />}
              <div><bdi>{completion.person?.displayName ?? completion.text}</bdi>{completion.person && <small>{completion.text}</small>}</div>
            </div>
          ))}
        </div>
      )}
    </div>
  );
}
