import type { Audience } from "../generated/graphql";
import { useMe } from "../kith/viewer";
import { Circle } from "../people/Circle";
import { Avatar } from "../people/Person";

export const audiences: Record<Audience, string> = {
  PUBLIC: "Everyone",
  FOLLOWERS: "Followers",
  FRIENDS: "Friends",
  SELECTED_FRIENDS: "Chosen friends",
  FRIENDS_EXCEPT: "Friends except…",
  ONLY_ME: "Only me",
};

export const takesList = (audience: Audience) => audience === "SELECTED_FRIENDS" || audience === "FRIENDS_EXCEPT";

export function AudiencePicker({ value, onChange }: { value: Audience; onChange: (audience: Audience) => void }) {
  return (
    <select aria-label="Audience" value={value} onChange={(event) => onChange(event.target.value as Audience)}>
      {Object.entries(audiences).map(([audience, label]) => <option key={audience} value={audience}>{label}</option>)}
    </select>
  );
}

export function FriendPicker({ ids, onChange }: { ids: string[]; onChange: (ids: string[]) => void }) {
  const toggle = (id: string) => onChange(ids.includes(id) ? ids.filter((other) => other !== id) : [...ids, id]);
  return (
    <Circle userId={useMe().id} name="friends">
      {(friend) => (
        <label key={friend.id} className="row">
          <Avatar of={friend} />
          <div>{friend.displayName}</div>
          <input type="checkbox" checked={ids.includes(friend.id)} onChange={() => toggle(friend.id)} />
        </label>
      )}
    </Circle>
  );
}
