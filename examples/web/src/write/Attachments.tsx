import { makeVar } from "@apollo/client";
import { useApolloClient, useReactiveVar } from "@apollo/client/react";
import { ImagePlus, X } from "lucide-react";

import { graphql } from "../generated";
import { Refusal } from "../kith/errors";
import { type Draft, nameOf, type Place } from "../kith/outbox";
import { imageTypes, upload } from "../kith/upload";
import { useData } from "../kith/useData";
import { report } from "../ui/Toast";

// A draft keeps only ids, because a photo's address lapses within the hour.
const OnePhoto = graphql(`query OnePhoto($id: ID!) { node(id: $id) { id ...Photo } }`);

const mostPhotos = 9;

// An upload goes on when its screen is left, and its draft must not be sent without it.
const placesUploading = makeVar<string[]>([]);

interface Props {
  place: Place;
  draft: Draft;
  change: (changed: (draft: Draft) => Partial<Draft>) => void;
}

/** Returns the button that adds photos to a draft, and whether some are still on their way. */
export function usePhotoPicker({ place, draft, change }: Props) {
  const client = useApolloClient();
  const uploading = useReactiveVar(placesUploading).includes(nameOf(place));
  async function attach(files: File[]) {
    if (draft.mediaIds.length + files.length > mostPhotos) {
      return report(new Refusal(`There is room for ${mostPhotos} photos.`));
    }
    placesUploading([...placesUploading(), nameOf(place)]);
    for (const file of files) {
      await upload(client, file).then((id) => change(({ mediaIds }) => ({ mediaIds: [...mediaIds, id] })), report);
    }
    placesUploading(placesUploading().filter((name) => name !== nameOf(place)));
  }
  const button = (
    <label className="plain picker">
      <ImagePlus />{uploading && <span role="status">Uploading…</span>}
      <input type="file" aria-label="Photos" accept={imageTypes} multiple disabled={uploading} value="" onChange={(event) => void attach([...(event.target.files ?? [])])} />
    </label>
  );
  return [button, uploading] as const;
}

/** What a draft carries beside its text. */
export function Attachments({ draft: { about, mediaIds }, change }: Props) {
  const remove = (id: string) => change(({ mediaIds }) => ({ mediaIds: mediaIds.filter((other) => other !== id) }));
  return (
    <div className="attachments">
      {about && (
        <p className="about">
          <span>{about.label}</span>
          <button type="button" className="plain" aria-label="Remove quote" onClick={() => change(() => ({ about: undefined }))}><X /></button>
        </p>
      )}
      {mediaIds.map((id) => (
        <button key={id} type="button" className="attachment" aria-label="Remove photo" onClick={() => remove(id)}><Thumbnail id={id} /><X /></button>
      ))}
    </div>
  );
}

function Thumbnail({ id }: { id: string }) {
  const photo = useData(OnePhoto, { id }).data?.node;
  // Kith erases an upload after a day, unless something carries it.
  return photo?.__typename === "Media" ? <img src={photo.thumbnailUrl ?? photo.url} alt="" /> : photo === null && <small>Expired</small>;
}
