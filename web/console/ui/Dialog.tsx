import { createContext, type ReactNode, useContext, useId, useLayoutEffect, useRef, useState } from "react";

import { toFailure } from "../api/request";
import { Form, type Values } from "./Form";
import { useToast } from "./Toast";
import { useEchoGuard } from "./useEchoGuard";

/** What the admin is asked before an action. It is fixed when the dialog opens, so a refresh cannot change its subject. */
export interface Question {
  title: ReactNode;
  body: ReactNode;
  confirm: string;
  isDangerous?: boolean;
  /** Returns the message that says it is done. */
  run: (values: Values) => Promise<ReactNode>;
}

const AskContext = createContext<(question: Question) => void>(() => {});

export const useAsk = () => useContext(AskContext);

export function DialogProvider({ children }: { children: ReactNode }) {
  const [question, ask] = useState<Question>();
  return (
    <AskContext.Provider value={ask}>
      {children}
      {question && <Dialog question={question} onClose={() => ask((open) => (open === question ? undefined : open))} />}
    </AskContext.Provider>
  );
}

function Dialog({ question: { title, body, confirm, isDangerous, run }, onClose }: { question: Question; onClose: () => void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  const toast = useToast();
  const echoGuard = useEchoGuard();

  // A modal dialog keeps the focus inside, and closing it gives the focus back to whatever opened it.
  useLayoutEffect(() => {
    const element = dialog.current!;
    element.showModal();
    element.querySelector<HTMLElement>("input, select")?.focus();
    return () => element.close();
  }, []);

  async function answer(values: Values) {
    try {
      toast(await run(values));
      onClose();
    } catch (error) {
      if (!dialog.current) { // The admin closed it while the request was under way.
        toast(toFailure(error).message, "failure");
      }
      throw error;
    }
  }

  return (
    <dialog ref={dialog} aria-labelledby={titleId} onClose={onClose} {...echoGuard}>
      <h2 id={titleId}>{title}</h2>
      <Form submit={confirm} isDangerous={isDangerous} run={answer} cancel={{ label: "Cancel", run: onClose }}>{body}</Form>
    </dialog>
  );
}
