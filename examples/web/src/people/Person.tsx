import type { ReactNode } from "react";
import { Link } from "react-router";

import { graphql } from "../generated";
import type { PersonFragment } from "../generated/graphql";

graphql(`fragment Person on User { id handle displayName avatarUrl badges }`);
graphql(`fragment PersonList on UserConnection { edges { cursor node { ...Person relationship { id remark } } } pageInfo { ...More } }`);

export function Avatar({ of }: { of: { displayName: string; avatarUrl?: string | null } }) {
  if (of.avatarUrl) {
    return <img className="avatar" src={of.avatarUrl} alt="" />;
  }
  const letters = [...of.displayName];
  const hue = letters.reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)!) % 360, 0);
  return <span className="avatar" aria-hidden style={{ background: `oklch(0.5 0.1 ${hue})` }}>{letters[0]}</span>;
}

export function Name({ of }: { of: PersonFragment }) {
  return (
    <>
      <Link className="name" to={`/u/${of.handle}`}><bdi>{of.displayName}</bdi></Link>
      {of.badges.map((badge) => <span key={badge} className="tag">{badge}</span>)}
    </>
  );
}

export type ListedPerson = PersonFragment & { relationship?: { remark?: string | null; greeting?: string | null } | null };

/** What goes under a display name: the handle, and the viewer's remark. */
export function Handle({ of }: { of: ListedPerson }) {
  const remark = of.relationship?.remark;
  return <small>@{of.handle}{remark && <> · <bdi>{remark}</bdi></>}</small>;
}

/** A user in a list, with what can be done about them. */
export function PersonRow({ person, children }: { person: ListedPerson; children?: ReactNode }) {
  const greeting = person.relationship?.greeting;
  return (
    <div className="person">
      <Link className="row" to={`/u/${person.handle}`}>
        <Avatar of={person} />
        <div><b><bdi>{person.displayName}</bdi></b><Handle of={person} />{greeting && <p className="text" dir="auto">{greeting}</p>}</div>
      </Link>
      {children}
    </div>
  );
}

/** Kith does not say whether an account that the viewer cannot see has left, is suspended, or blocks them. */
export const unavailable = { displayName: "Unavailable account" };
