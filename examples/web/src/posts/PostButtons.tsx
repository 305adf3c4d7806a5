import { useMutation } from "@apollo/client/react";
import { Bookmark, Heart, MessageCircle } from "lucide-react";
import { Link } from "react-router";

import { graphql } from "../generated";
import type { PostCardFragment } from "../generated/graphql";
import { report } from "../ui/Toast";

graphql(`fragment Likes on Post { id likeCount viewerHasLiked }`);

const Like = graphql(`mutation Like($id: ID!) { post: likePost(id: $id) { ...Likes } }`);
const Unlike = graphql(`mutation Unlike($id: ID!) { post: unlikePost(id: $id) { ...Likes } }`);
const Save = graphql(`mutation Save($id: ID!) { favorite: addFavorite(itemId: $id) { id post { id viewerHasFavorited } } }`);
export const Unsave = graphql(`mutation Unsave($id: ID!) { favorite: removeFavorite(itemId: $id) { id post { id viewerHasFavorited } } }`);

export function PostButtons({ post: { id, likeCount, viewerHasLiked, viewerHasFavorited, commentCount } }: { post: PostCardFragment }) {
  const [toggleLike] = useMutation(viewerHasLiked ? Unlike : Like, {
    variables: { id },
    // Apollo shows this at once, and takes it back if the mutation fails.
    optimisticResponse: {
      post: { __typename: "Post", id, viewerHasLiked: !viewerHasLiked, likeCount: (likeCount ?? 0) + (viewerHasLiked ? -1 : 1) },
    },
  });
  const [toggleFavorite] = useMutation(viewerHasFavorited ? Unsave : Save, { variables: { id } });
  return (
    <footer>
      <button className="plain like" aria-label="Like" aria-pressed={viewerHasLiked} onClick={() => void toggleLike().catch(report)}>
        <Heart />{likeCount}
      </button>
      <Link className="plain" aria-label="Comments" to={`/posts/${id}`}><MessageCircle />{commentCount}</Link>
      <button className="plain save" aria-label="Favorite" aria-pressed={!!viewerHasFavorited} onClick={() => void toggleFavorite().catch(report)}>
        <Bookmark />
      </button>
    </footer>
  );
}
