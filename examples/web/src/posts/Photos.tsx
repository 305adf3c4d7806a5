import { graphql } from "../generated";
import type { PhotoFragment } from "../generated/graphql";

graphql(`fragment Photo on Media { id kind url thumbnailUrl width height altText }`);

/** Each file has its own shape from the start, so it is never cropped, and nothing moves when it loads. */
export function Photos({ media }: { media: PhotoFragment[] }) {
  if (media.length === 0) {
    return null;
  }
  return (
    <div className="photos">
      {media.map(({ id, kind, url, thumbnailUrl, width, height, altText }) => (
        <div key={id} style={{ "--shape": width && height ? width / height : 1 } as object}>
          {kind === "VIDEO" ? (
            <video src={url} poster={thumbnailUrl ?? undefined} controls preload="none" />
          ) : (
            <a href={url} target="_blank" rel="noreferrer"><img src={thumbnailUrl ?? url} alt={altText || "Photo"} loading="lazy" /></a>
          )}
        </div>
      ))}
    </div>
  );
}
