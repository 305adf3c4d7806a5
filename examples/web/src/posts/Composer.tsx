import { ChartBar } from "lucide-react";

import type { Place } from "../kith/outbox";
import { Action } from "../ui/Action";
import { Attachments, usePhotoPicker } from "../write/Attachments";
import { CompletingTextarea } from "../write/CompletingTextarea";
import { useDraft } from "../write/useDraft";
import { AudienceList, AudiencePicker, type Readers } from "./AudiencePicker";
import { emptyPoll, isPollComplete, PollEditor } from "./PollEditor";

export const newPost: Place = { kind: "post", id: "new" };

/** Any place but `newPost` is a community, whose posts have no audience to choose. */
export function Composer({ place }: { place: Place }) {
  const writing = useDraft(place);
  const { draft, change } = writing;
  const [photoPicker, uploading] = usePhotoPicker(writing);
  const readers = { value: draft, onChange: (value: Readers) => change(() => value) };
  const isReady = draft.poll ? isPollComplete(draft.poll) : writing.hasContent || draft.about;
  return (
    <section className="card composer">
      <CompletingTextarea aria-label="New post" placeholder={draft.about ? "Add your own words, or none" : "What is new?"} dir="auto" value={draft.text}
        onChange={(text) => change(() => ({ text }))} />
      <Attachments {...writing} />
      {draft.poll && <PollEditor poll={draft.poll} onChange={(poll) => change(() => ({ poll }))} />}
      <AudienceList {...readers} />
      <footer>
        {!draft.poll && <Action className="plain" aria-label="Add a poll" run={() => change(() => ({ poll: emptyPoll }))}><ChartBar /></Action>}
        {photoPicker}
        {place.id === newPost.id && <AudiencePicker {...readers} />}
        <Action className="primary" disabled={uploading || !isReady} run={writing.send}>Post</Action>
      </footer>
    </section>
  );
}
