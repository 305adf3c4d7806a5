import type { Place } from "../kith/outbox";
import { Action } from "../ui/Action";
import { Attachments, usePhotoPicker } from "../write/Attachments";
import { useDraft } from "../write/useDraft";
import { AudienceList, AudiencePicker, type Readers } from "./AudiencePicker";

export const newPost: Place = { kind: "post", id: "new" };

/** Any place but `newPost` is a community, whose posts have no audience to choose. */
export function Composer({ place }: { place: Place }) {
  const writing = useDraft(place);
  const { draft, change } = writing;
  const [photoPicker, uploading] = usePhotoPicker(writing);
  const readers = { value: draft, onChange: (value: Readers) => change(() => value) };
  return (
    <section className="card composer">
      <textarea aria-label="New post" placeholder={draft.about ? "Add your own words, or none" : "What is new?"} dir="auto" value={draft.text}
        onChange={({ target }) => change(() => ({ text: target.value }))} />
      <Attachments {...writing} />
      <AudienceList {...readers} />
      <footer>
        {photoPicker}
        {place.id === newPost.id && <AudiencePicker {...readers} />}
        <Action className="primary" disabled={uploading || !(writing.hasContent || draft.about)} run={writing.send}>Post</Action>
      </footer>
    </section>
  );
}
