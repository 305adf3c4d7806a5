import { useMutation } from "@apollo/client/react";

import { graphql } from "../generated";
import { useList } from "../kith/useList";
import { Action } from "../ui/Action";
import { Endless } from "../ui/Endless";
import { Heading } from "../ui/Heading";
import { PostBody } from "./PostCard";

const TrashPage = graphql(`
  query TrashPage($from: String) { viewer { id deletedPosts(after: $from) { edges { cursor node { ...PostBody } } pageInfo { ...More } } } }
`);
const RestorePost = graphql(`mutation RestorePost($id: ID!) { restorePost(id: $id) { id } }`);

export function Trash() {
  const posts = useList(TrashPage, {}, (data) => data.viewer?.deletedPosts);
  const [restore] = useMutation(RestorePost, { onCompleted: posts.refresh });
  return (
    <>
      <Heading>Trash</Heading>
      <Endless list={posts} empty="A post that you delete stays here for 30 days.">
        {(post) => (
          <article className="card post">
            <PostBody post={post}><Action run={() => restore({ variables: { id: post.id } })}>Restore</Action></PostBody>
          </article>
        )}
      </Endless>
    </>
  );
}
