import { useMutation, useQuery } from "@apollo/client/react";

import { graphql } from "../generated";
import { Endless } from "../ui/Endless";
import { report } from "../ui/Toast";
import { Unsave } from "./PostButtons";
import { PostCard } from "./PostCard";

const FavoritePage = graphql(`
  query FavoritePage($after: String) {
    viewer { id favorites(itemType: "post", after: $after) { edges { cursor node { id itemId post { ...PostCard } } } pageInfo { ...More } } }
  }
`);

export function Favorites() {
  const request = useQuery(FavoritePage, { fetchPolicy: "cache-and-network" });
  const [unsave] = useMutation(Unsave, { refetchQueries: [FavoritePage] });
  return (
    <>
      <h1>Favorites</h1>
      <Endless request={request} list={request.data?.viewer?.favorites} empty="Posts that you save are kept here, for your eyes only.">
        {({ id, itemId, post }) =>
          post ? (
            <PostCard key={id} post={post} />
          ) : (
            <div key={id} className="card row">
              <div>This post is no longer available.</div>
              <button onClick={() => void unsave({ variables: { id: itemId } }).catch(report)}>Remove</button>
            </div>
          )
        }
      </Endless>
    </>
  );
}
