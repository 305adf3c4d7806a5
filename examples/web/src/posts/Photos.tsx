import { graphql } from "../generated";
import type { PhotoFragment } from "../generated/graphql";

graphql(`fragment Photo on Media { id kind url thumbnailUrl altText }`);

export function Photos({ media }: { media: PhotoFragment[] }) {
  if (media.length === 0) {
    return null;
  }
  return (
    <div className="photos">
      {media.map(({ id, kind, url, thumbnailUrl, altText }) =>
        kind === "VIDEO" ? (
          <video key={id} src={url} poster={thumbnailUrl ?? undefined} controls preload="none" />
        ) : (
          <a key={id} href={url} target="_blank" rel="noreferrer"><img src={thumbnailUrl ?? url} alt={altText ?? "Photo"} loading="lazy" /></a>
        ),
      )}
    </div>
  );
}
