import { useApolloClient } from "@apollo/client/react";

import { graphql } from "../generated";
import type { PostBodyFragment, PostCardFragment } from "../generated/graphql";
import { useLive } from "../kith/useLive";
import { Avatar, Name } from "../people/Person";
import { Time } from "../ui/Time";
import { useOnScreen } from "../ui/useOnScreen";
import { audiences } from "./AudiencePicker";
import { Photos } from "./Photos";
import { PostButtons } from "./PostButtons";
import { RichText } from "./RichText";
import { Walk } from "./Walk";

graphql(`fragment PostBody on Post { id text kind custom createdAt audience author { ...Person } entities { ...Entity } media { ...Photo } }`);
graphql(`fragment PostCard on Post { ...PostBody ...Likes commentCount viewerHasFavorited isRepost original { ...PostBody } }`);
graphql(`fragment PostList on PostConnection { edges { cursor node { ...PostCard } } pageInfo { ...More } }`);

export const OnePost = graphql(`query OnePost($id: ID!) { post(id: $id) { ...PostCard } }`);
const PostChanged = graphql(`subscription PostChanged($id: ID!) { post: postChanged(id: $id) { ...PostCard } }`);

export function PostCard({ post }: { post: PostCardFragment }) {
  const client = useApolloClient();
  const [ref, onScreen] = useOnScreen();
  const variables = { id: post.id };
  // The cache takes in a changed post by itself. A null one is no longer ours to see, and leaves every list.
  const dropIfGone = (data?: { post?: unknown }) => data?.post === null && client.cache.evict({ id: client.cache.identify(post) });
  useLive(PostChanged, {
    variables,
    // A socket holds 100 operations, and a feed has no end.
    skip: !onScreen,
    onEvent: dropIfGone,
    catchUp: async () => dropIfGone((await client.query({ query: OnePost, variables, fetchPolicy: "network-only" })).data),
  });
  return (
    <article className="card post" ref={ref}>
      <PostBody post={post} />
      {post.isRepost && <blockquote className="post">{post.original ? <PostBody post={post.original} /> : "This post is not available."}</blockquote>}
      <PostButtons post={post} />
    </article>
  );
}

function PostBody({ post }: { post: PostBodyFragment }) {
  return (
    <>
      <header className="byline">
        <Avatar of={post.author} />
        <div><Name of={post.author} /><small><Time at={post.createdAt} /> · {audiences[post.audience]}</small></div>
      </header>
      {post.text && <RichText text={post.text} entities={post.entities} />}
      {post.kind === "walk" && <Walk custom={post.custom} />}
      <Photos media={post.media} />
    </>
  );
}
