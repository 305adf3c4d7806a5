import { useMutation, useQuery } from "@apollo/client/react";
import { useParams } from "react-router";

import { graphql } from "../generated";
import { useIdempotencyKey } from "../kith/useIdempotencyKey";
import { useLive } from "../kith/useLive";
import { Avatar, Name } from "../people/Person";
import { Endless } from "../ui/Endless";
import { SendBox } from "../ui/SendBox";
import { Placeholder } from "../ui/States";
import { Time } from "../ui/Time";
import { Photos } from "./Photos";
import { OnePost, PostCard } from "./PostCard";
import { RichText } from "./RichText";

const CommentPage = graphql(`
  query CommentPage($id: ID!, $after: String) {
    post(id: $id) {
      id
      comments(after: $after) {
        edges { cursor node { id text createdAt author { ...Person } entities { ...Entity } media { ...Photo } } }
        pageInfo { ...More }
      }
    }
  }
`);

const AddComment = graphql(`mutation AddComment($input: AddCommentInput!) { addComment(input: $input) { id } }`);
const CommentAdded = graphql(`subscription CommentAdded($id: ID!) { commentAdded(postId: $id) { cursor } }`);

export function PostPage() {
  const request = useQuery(OnePost, { variables: { id: useParams().id! } });
  const post = request.data?.post;
  if (!post) {
    return <Placeholder request={request}>This post is not available.</Placeholder>;
  }
  return (
    <>
      <PostCard post={post} />
      <Comments id={post.id} />
    </>
  );
}

function Comments({ id }: { id: string }) {
  const request = useQuery(CommentPage, { variables: { id }, fetchPolicy: "cache-and-network" });
  const comments = request.data?.post?.comments;
  const fetchNewer = () => request.fetchMore({ variables: { after: comments?.edges.at(-1)?.cursor } });
  useLive(CommentAdded, { variables: { id }, onEvent: fetchNewer, catchUp: fetchNewer });

  const [addComment] = useMutation(AddComment);
  const key = useIdempotencyKey();
  async function send(text: string) {
    await addComment({ variables: { input: key.sign({ postId: id, text }) } });
    key.forget();
  }

  return (
    <section className="card list">
      <Endless request={request} list={comments} empty="No comments yet.">
        {(comment) => (
          <div key={comment.id} className="row comment">
            <Avatar of={comment.author} />
            <div><Name of={comment.author} /><RichText text={comment.text} entities={comment.entities} /><Photos media={comment.media} /></div>
            <Time at={comment.createdAt} />
          </div>
        )}
      </Endless>
      <SendBox label="Write a comment" send={send} />
    </section>
  );
}
