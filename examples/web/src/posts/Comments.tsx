import { useApolloClient, useMutation } from "@apollo/client/react";
import { Heart } from "lucide-react";
import { Link } from "react-router";

import { graphql } from "../generated";
import type { CommentRowFragment } from "../generated/graphql";
import { forget } from "../kith/forget";
import { type Courier, type Place, useOutbox } from "../kith/outbox";
import { readPage, useList } from "../kith/useList";
import { useLive } from "../kith/useLive";
import { useOnChange } from "../kith/useOnChange";
import { useMe } from "../kith/viewer";
import { Avatar, Name } from "../people/Person";
import { Action } from "../ui/Action";
import { Endless } from "../ui/Endless";
import { Menu } from "../ui/Menu";
import { Time } from "../ui/Time";
import { SendBox } from "../write/SendBox";
import { Unsent } from "../write/Unsent";
import { useDraftChange } from "../write/useDraft";
import { Photos } from "./Photos";
import { RichText } from "./RichText";

graphql(`fragment CommentLikes on Comment { id likeCount viewerHasLiked }`);
graphql(`
  fragment CommentRow on Comment {
    ...CommentLikes text createdAt author { ...Person } entities { ...Entity } media { ...Photo } replyTo { id text author { id handle } }
  }
`);

const CommentPage = graphql(`
  query CommentPage($id: ID!, $from: String) {
    post(id: $id) { id commentCount comments(last: 20, before: $from) { edges { cursor node { ...CommentRow } } pageInfo { ...Earlier } } }
  }
`);

const CommentAdded = graphql(`subscription CommentAdded($id: ID!) { commentAdded(postId: $id) { cursor } }`);
const CommentChanged = graphql(`subscription CommentChanged($id: ID!) { event: commentChanged(postId: $id) { commentId comment { ...CommentLikes } } }`);
const AddComment = graphql(`mutation AddComment($input: AddCommentInput!) { addComment(input: $input) { id } }`);
const DeleteComment = graphql(`mutation DeleteComment($id: ID!) { deleteComment(id: $id) { id post { id commentCount } } }`);
const LikeComment = graphql(`mutation LikeComment($id: ID!) { comment: likeComment(id: $id) { ...CommentLikes } }`);
const UnlikeComment = graphql(`mutation UnlikeComment($id: ID!) { comment: unlikeComment(id: $id) { ...CommentLikes } }`);

export const sendComment: Courier = async (client, { place: { id }, draft: { text, mediaIds, about }, idempotencyKey }) => {
  await client.mutate({ mutation: AddComment, variables: { input: { postId: id, text, mediaIds, replyToId: about?.id, idempotencyKey } } });
  await readPage(client, CommentPage, { id }).catch(() => null); // The comment is sent, and its screen reads again.
};

/** The newest come first, under the box, so that neither the box nor the user's own comment is below an endless list. */
export function Comments({ postId: id, mayDeleteAny }: { postId: string; mayDeleteAny: boolean }) {
  const { cache } = useApolloClient();
  const comments = useList(CommentPage, { id }, (data) => data.post?.comments);
  const place: Place = { kind: "comment", id };
  // An event for the user's own comment comes before the answer, and would show it twice.
  const { isSending } = useOutbox(place);
  useOnChange(isSending, () => isSending || comments.refreshTop());
  useLive(CommentAdded, { variables: { id }, onEvent: () => isSending || comments.refreshTop(), catchUp: comments.refreshTop });
  useLive(CommentChanged, {
    variables: { id },
    onEvent: ({ event }) => event.comment ?? forget(cache, "Comment", event.commentId),
    catchUp: comments.refresh,
  });
  return (
    <section className="card list">
      <SendBox label="Write a comment" place={place} />
      <Unsent place={place} />
      <Endless list={comments} empty="No comments yet.">{(comment) => <Comment comment={comment} place={place} mayDeleteAny={mayDeleteAny} />}</Endless>
    </section>
  );
}

function Comment({ comment, place, mayDeleteAny }: { comment: CommentRowFragment; place: Place; mayDeleteAny: boolean }) {
  const { id, author, text, replyTo, viewerHasLiked } = comment;
  const isMine = author.id === useMe().id;
  const changeDraft = useDraftChange(place);
  const [toggleLike] = useMutation(viewerHasLiked ? UnlikeComment : LikeComment, { variables: { id } });
  const [remove] = useMutation(DeleteComment, { variables: { id }, update: (cache) => forget(cache, "Comment", id) });
  return (
    <div className="row comment">
      <Avatar of={author} />
      <div>
        <Name of={author} /> <Time at={comment.createdAt} />
        {replyTo && <small className="quote">@{replyTo.author.handle}: {replyTo.text}</small>}
        <RichText text={text} entities={comment.entities} />
        <Photos media={comment.media} />
        <footer>
          <Action className="plain like" aria-pressed={viewerHasLiked} run={() => toggleLike()}><Heart /><span className="unseen">Like </span>{comment.likeCount}</Action>
          <Action className="plain" run={() => changeDraft(() => ({ about: { id, label: `Replying to @${author.handle}: ${text}` } }))}>Reply</Action>
        </footer>
      </div>
      <Menu label="More about this comment">
        {!isMine && <Link to={`/report/${id}`}>Report</Link>}
        {(isMine || mayDeleteAny) && <Action ask="Delete this comment?" run={() => remove()}>Delete</Action>}
      </Menu>
    </div>
  );
}
