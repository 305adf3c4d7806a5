import type { ReactNode } from "react";

import { SuspensionFields, suspensionEnd } from "../accounts/suspension";
import type { Api } from "../api/context";
import { RemoveContentOperation, type ReportAction, type ReportFragment, ResolveReportOperation } from "../api/generated";
import type { Question } from "../ui/Dialog";
import { Field, ReasonField } from "../ui/Form";
import { count, Handle } from "../ui/Text";
import { nounOf, type Subject } from "./subject";

export const Quote = ({ text }: { text: string }) => text && <blockquote><bdi className="excerpt">{text}</bdi></blockquote>;

/**
 * Resolves `newest` and the reports before it, so a later one stays open unless the subject is removed. Even dismissing
 * asks first, because a resolved report cannot be opened again.
 */
export function resolve(api: Api, { id, author, reportCount }: Subject, newest: ReportFragment, action: ReportAction, onResolved: () => void): Question {
  const noun = nounOf(id);
  const who = author ? <Handle of={author} /> : "a deleted account";
  const reports = count(reportCount, "report");
  const wordings: Record<ReportAction, { title: ReactNode; confirm: string; effect: string; fields: ReactNode; done: ReactNode }> = {
    DISMISS: {
      title: <>Dismiss {reports} of this {noun} by {who}?</>,
      confirm: "Dismiss",
      effect: `The ${noun} stays, and its author is not told. A dismissed report cannot be opened again.`,
      fields: <ReasonField />,
      done: `Dismissed ${reports}.`,
    },
    REMOVE_CONTENT: noun === "profile" ? {
      title: <>Clear the profile of {who}?</>,
      confirm: "Clear profile",
      effect: "All but the handle, the year of birth and badges is erased. This cannot be undone.",
      fields: <ReasonField isToldTo="the user" required />,
      done: "Cleared the profile.",
    } : {
      title: <>Remove this {noun} by {who}?</>,
      confirm: "Remove",
      effect: "It is removed for everyone, and all its reports are resolved. This cannot be undone.",
      fields: <ReasonField isToldTo={author ? "the author" : undefined} required />,
      done: `Removed the ${noun}.`,
    },
    SUSPEND_AUTHOR: {
      title: <>Suspend {who}?</>,
      confirm: "Suspend",
      effect: `This resolves ${reports}. The ${noun} is not removed.`,
      fields: <SuspensionFields note={author?.isSuspended ? "They are already suspended. This can lengthen that, but not shorten it." : undefined} />,
      done: <>Suspended {who}.</>,
    },
  };
  const { title, confirm, effect, fields, done } = wordings[action];
  return {
    title,
    confirm,
    isDangerous: action !== "DISMISS",
    body: <><Quote text={newest.text} /><p>{effect}</p>{fields}</>,
    async run(values) {
      await api.mutate(ResolveReportOperation, { id: newest.id, action, reason: values.reason, until: suspensionEnd(values) });
      onResolved();
      return done;
    },
  };
}

/** Removes the content with this id. Without one, `about` must have a field named id. */
export function removeContent(api: Api, title: ReactNode, about: ReactNode, id?: string): Question {
  return {
    title,
    confirm: "Remove",
    isDangerous: true,
    body: <><p>It is removed for everyone, and all its reports are resolved. This cannot be undone.</p>{about}<ReasonField isToldTo="its owner" required /></>,
    async run({ id: typed = "", reason = "" }) {
      const target = id ?? typed.trim();
      await api.mutate(RemoveContentOperation, { id: target, reason });
      return `Removed the ${nounOf(target)}.`;
    },
  };
}

export const removeById = (api: Api) =>
  removeContent(api, "Remove content by its id", <Field label="Id" name="id" required spellCheck={false} hint="Of a post, comment, message or community." />);
