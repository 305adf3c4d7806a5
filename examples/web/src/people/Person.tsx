import { Link } from "react-router";

import { graphql } from "../generated";
import type { PersonFragment } from "../generated/graphql";

graphql(`fragment Person on User { id handle displayName avatarUrl badges }`);
graphql(`fragment PersonList on UserConnection { edges { cursor node { ...Person } } pageInfo { ...More } }`);

export function Avatar({ of }: { of: { displayName: string; avatarUrl?: string | null } }) {
  if (of.avatarUrl) {
    return <img className="avatar" src={of.avatarUrl} alt="" />;
  }
  const letters = [...of.displayName];
  const hue = letters.reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)!) % 360, 0);
  return <span className="avatar" aria-hidden style={{ background: `oklch(0.58 0.12 ${hue})` }}>{letters[0]}</span>;
}

export function Name({ of }: { of: PersonFragment }) {
  return (
    <>
      <Link className="name" to={`/u/${of.handle}`}><bdi>{of.displayName}</bdi></Link>
      {of.badges.map((badge) => <span key={badge} className="tag">{badge}</span>)}
    </>
  );
}

export function PersonRow({ person }: { person: PersonFragment }) {
  return (
    <Link className="row" to={`/u/${person.handle}`}>
      <Avatar of={person} />
      <div><b>{person.displayName}</b><small>@{person.handle}</small></div>
    </Link>
  );
}
