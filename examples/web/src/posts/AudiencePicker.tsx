import { Link } from "react-router";

import type { Audience } from "../generated/graphql";
import { useData } from "../kith/useData";
import { MyLists } from "../people/AudienceLists";
import { FriendPicker } from "../people/FriendPicker";
import { Field, Options } from "../ui/Form";

export const audiences: Record<Exclude<Audience, "COMMUNITY">, string> = {
  PUBLIC: "Everyone",
  FOLLOWERS: "Followers",
  FRIENDS: "Friends",
  SELECTED_FRIENDS: "Chosen friends",
  FRIENDS_EXCEPT: "Friends except…",
  ONLY_ME: "Only me",
};

const listLabels: Partial<Record<Audience, string>> = { SELECTED_FRIENDS: "Show only to", FRIENDS_EXCEPT: "Hide from" };

export interface Readers {
  audience?: Audience;
  audienceUserIds?: string[];
  audienceListIds?: string[];
}

/** The readers as Kith takes them: a list goes only with an audience that has one. */
export const readersInput = ({ audience = "FRIENDS", audienceUserIds = [], audienceListIds }: Readers) =>
  ({ audience, ...(listLabels[audience] && { audienceUserIds, audienceListIds }) });

interface Props {
  value: Readers;
  onChange: (readers: Readers) => void;
}

/** A new audience starts with nobody ticked, because a tick means the opposite in the other list. */
export function AudiencePicker({ value, onChange }: Props) {
  return (
    <select aria-label="Audience" value={readersInput(value).audience} onChange={({ target }) => onChange({ audience: target.value as Audience, audienceUserIds: [], audienceListIds: [] })}>
      <Options labels={audiences} />
    </select>
  );
}

export function AudienceList({ value, onChange }: Props) {
  const { audience, audienceUserIds = [], audienceListIds = [] } = value;
  const label = audience && listLabels[audience];
  const change = (more: Readers) => onChange({ audience, audienceUserIds, audienceListIds, ...more });
  return label && (
    <>
      <FriendPicker label={label} ids={audienceUserIds} onChange={(ids) => change({ audienceUserIds: ids })} />
      <ListPicker ids={audienceListIds} onChange={(ids) => change({ audienceListIds: ids })} />
    </>
  );
}

/** A ticked list that has been deleted stays until it is unticked. Dropping it unseen could widen the post. */
function ListPicker({ ids, onChange }: { ids: string[]; onChange: (ids: string[]) => void }) {
  const lists = useData(MyLists, {}).data?.viewer?.audienceLists;
  const deleted = ids.filter((id) => lists?.every((list) => list.id !== id)).map((id) => ({ id, name: "A deleted list" }));
  return (
    <div className="buttons list-picker" role="group" aria-label="Lists of friends">
      {[...(lists ?? []), ...deleted].map(({ id, name }) => (
        <Field key={id} label={name} type="checkbox" checked={ids.includes(id)}
          onChange={({ target }) => onChange(target.checked ? [...ids, id] : ids.filter((other) => other !== id))} />
      ))}
      <Link to="/lists">Manage lists</Link>
    </div>
  );
}
