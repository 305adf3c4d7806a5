import type { Audience } from "../generated/graphql";
import { FriendPicker } from "../people/FriendPicker";
import { Options } from "../ui/Form";

export const audiences: Record<Audience, string> = {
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
}

/** The readers as Kith takes them: a list goes only with an audience that has one. */
export const readersInput = ({ audience = "FRIENDS", audienceUserIds = [] }: Readers) =>
  ({ audience, audienceUserIds: listLabels[audience] ? audienceUserIds : null });

interface Props {
  value: Readers;
  onChange: (readers: Readers) => void;
}

/** A new audience starts with nobody ticked, because a tick means the opposite in the other list. */
export function AudiencePicker({ value, onChange }: Props) {
  return (
    <select aria-label="Audience" value={readersInput(value).audience} onChange={({ target }) => onChange({ audience: target.value as Audience, audienceUserIds: [] })}>
      <Options labels={audiences} />
    </select>
  );
}

export function AudienceList({ value: { audience, audienceUserIds = [] }, onChange }: Props) {
  const label = audience && listLabels[audience];
  return label && <FriendPicker label={label} ids={audienceUserIds} onChange={(ids) => onChange({ audience, audienceUserIds: ids })} />;
}
