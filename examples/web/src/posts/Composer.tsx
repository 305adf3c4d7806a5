import { useMutation } from "@apollo/client/react";
import { ImagePlus, X } from "lucide-react";
import { useState, useTransition } from "react";

import { graphql } from "../generated";
import type { Audience, PhotoFragment } from "../generated/graphql";
import { upload } from "../kith/upload";
import { useIdempotencyKey } from "../kith/useIdempotencyKey";
import { report } from "../ui/Toast";
import { AudiencePicker, FriendPicker, takesList } from "./AudiencePicker";

const CreatePost = graphql(`mutation CreatePost($input: CreatePostInput!) { createPost(input: $input) { id } }`);

export function Composer({ onPosted }: { onPosted: () => void }) {
  const [text, setText] = useState("");
  const [photos, setPhotos] = useState<PhotoFragment[]>([]);
  const [audience, setAudience] = useState<Audience>("FRIENDS");
  const [listed, setListed] = useState<string[]>([]);
  const [uploading, startUploading] = useTransition();
  const [createPost, { loading }] = useMutation(CreatePost);
  const key = useIdempotencyKey();

  function attach(files: File[]) {
    startUploading(async () => {
      for (const file of files) {
        await upload(file).then((photo) => setPhotos((others) => [...others, photo]), report);
      }
    });
  }

  async function publish() {
    const draft = { text, audience, audienceUserIds: takesList(audience) ? listed : null, mediaIds: photos.map(({ id }) => id) };
    await createPost({ variables: { input: key.sign(draft) } });
    key.forget();
    setText("");
    setPhotos([]);
    onPosted();
  }

  return (
    <section className="card composer">
      <textarea aria-label="New post" placeholder="What is new?" value={text} readOnly={loading} onChange={(event) => setText(event.target.value)} />
      <div className="attachments">
        {photos.map((photo) => (
          <button key={photo.id} aria-label="Remove photo" onClick={() => setPhotos(photos.filter((other) => other !== photo))}>
            <img src={photo.thumbnailUrl ?? photo.url} alt="" /><X />
          </button>
        ))}
      </div>
      {takesList(audience) && <FriendPicker ids={listed} onChange={setListed} />}
      <footer>
        <label className="plain">
          <ImagePlus />{uploading ? "Uploading…" : "Photos"}
          <input type="file" accept="image/jpeg,image/png,image/gif,image/webp" multiple value="" onChange={(event) => attach([...(event.target.files ?? [])])} />
        </label>
        <AudiencePicker value={audience} onChange={setAudience} />
        <button className="primary" disabled={loading || uploading || !(text.trim() || photos.length)} onClick={() => void publish().catch(report)}>Post</button>
      </footer>
    </section>
  );
}
