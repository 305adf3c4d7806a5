import { useMutation } from "@apollo/client/react";

import { graphql } from "../generated";
import { useList } from "../kith/useList";
import { Action } from "../ui/Action";
import { Endless } from "../ui/Endless";
import { Unsave } from "./PostButtons";
import { PostCard } from "./PostCard";

const FavoritePage = graphql(`
  query FavoritePage($from: String) {
    viewer { id favorites(itemType: "post", after: $from) { edges { cursor node { id itemId post { ...PostCard } } } pageInfo { ...More } } }
  }
`);

export function Favorites() {
  const favorites = useList(FavoritePage, {}, (data) => data.viewer?.favorites);
  const [unsave] = useMutation(Unsave, { onCompleted: favorites.refresh });
  return (
    <>
      <h1>Favorites</h1>
      <Endless list={favorites} empty="Posts that you save are kept here, for your eyes only.">
        {({ itemId, post }) =>
          post ? (
            <PostCard post={post} />
          ) : (
            <div className="card row">
              <div>This post is no longer available.</div>
              <Action run={() => unsave({ variables: { id: itemId } })}>Remove</Action>
            </div>
          )
        }
      </Endless>
    </>
  );
}
