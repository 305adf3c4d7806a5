import { useMe } from "../kith/viewer";
import { Circle } from "./Circle";
import { Avatar, Handle } from "./Person";

export function FriendPicker({ label, ids, onChange }: { label: string; ids: string[]; onChange: (ids: string[]) => void }) {
  const toggle = (id: string) => onChange(ids.includes(id) ? ids.filter((other) => other !== id) : [...ids, id]);
  return (
    <fieldset className="friend-picker">
      <legend>{label} <small>({ids.length} chosen)</small> {ids.length > 0 && <button type="button" className="plain" onClick={() => onChange([])}>Clear</button>}</legend>
      <Circle userId={useMe().id} name="friends">
        {(friend) => (
          <label className="row">
            <Avatar of={friend} />
            <div><bdi>{friend.displayName}</bdi><Handle of={friend} /></div>
            <input type="checkbox" checked={ids.includes(friend.id)} onChange={() => toggle(friend.id)} />
          </label>
        )}
      </Circle>
    </fieldset>
  );
}
