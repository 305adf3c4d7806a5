import { Fragment, type ReactNode } from "react";
import { Link } from "react-router";

import { graphql } from "../generated";
import type { EntityFragment } from "../generated/graphql";
import { useMarkedSlice } from "../search/marks";

graphql(`fragment Entity on TextEntity { start end url user { id handle } topic { id name } }`);

/** Links the spans that Kith has found, and marks what is searched for. All else is text, whatever markup it holds. */
export function RichText({ text, entities }: { text: string; entities: EntityFragment[] }) {
  const slice = useMarkedSlice(text);
  return (
    <p className="text" dir="auto">
      {entities.map((entity, n) => (
        <Fragment key={entity.start}>
          {slice(entities[n - 1]?.end, entity.start)}
          <EntityLink entity={entity} label={slice(entity.start, entity.end)} />
        </Fragment>
      ))}
      {slice(entities.at(-1)?.end)}
    </p>
  );
}

function EntityLink({ entity: { user, topic, url }, label }: { entity: EntityFragment; label: ReactNode }) {
  if (url) {
    return <a href={url} target="_blank" rel="noreferrer">{label}</a>;
  }
  return <Link to={user ? `/u/${user.handle}` : `/topics/${topic?.name}`}>{label}</Link>;
}
