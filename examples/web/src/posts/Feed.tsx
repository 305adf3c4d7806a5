import { useQuery } from "@apollo/client/react";
import { ArrowUp } from "lucide-react";
import { useState } from "react";

import { graphql } from "../generated";
import type { FeedScope } from "../generated/graphql";
import { useLive } from "../kith/useLive";
import { useMe } from "../kith/viewer";
import { Endless } from "../ui/Endless";
import { Tabs } from "../ui/Tabs";
import { report } from "../ui/Toast";
import { Composer } from "./Composer";
import { PostCard } from "./PostCard";

const FeedPage = graphql(`
  query FeedPage($scope: FeedScope!, $after: String) { feed(scope: $scope, first: 10, after: $after) { ...PostList } }
`);

const NewerPosts = graphql(`
  query NewerPosts($scope: FeedScope!, $before: String) {
    feed(scope: $scope, last: 20, before: $before) { nodes { id author { id } } pageInfo { hasPreviousPage } }
  }
`);

const FeedPostAdded = graphql(`subscription FeedPostAdded($scope: FeedScope!) { feedPostAdded(scope: $scope) { cursor } }`);

export function Feed() {
  const [scope, setScope] = useState<FeedScope>("FOLLOWING");
  const request = useQuery(FeedPage, { variables: { scope }, fetchPolicy: "cache-and-network" });
  const feed = request.data?.feed;
  const showNewest = () => void request.refetch().then(() => scrollTo(0, 0), report);
  return (
    <>
      <Composer onPosted={showNewest} />
      <Tabs labels={{ FOLLOWING: "Following", FRIENDS: "Friends" }} value={scope} onChange={setScope} />
      {feed && <NewPostsNotice key={scope} scope={scope} before={feed.edges[0]?.cursor} onClick={showNewest} />}
      <Endless request={request} list={feed} empty="Nothing here yet. Write a post, or find people to follow.">
        {(post) => <PostCard key={post.id} post={post} />}
      </Endless>
    </>
  );
}

/** New posts wait behind this button, so that the page never moves under its reader. */
function NewPostsNotice({ scope, before, onClick }: { scope: FeedScope; before?: string; onClick: () => void }) {
  const me = useMe();
  const { data, refetch } = useQuery(NewerPosts, { variables: { scope, before }, fetchPolicy: "no-cache" });
  useLive(FeedPostAdded, { variables: { scope }, onEvent: () => refetch(), catchUp: refetch });
  const count = data?.feed?.nodes.filter((post) => post?.author.id !== me.id).length;
  if (!count) {
    return null;
  }
  return (
    <button className="primary notice" onClick={onClick}>
      <ArrowUp />{count}{data?.feed?.pageInfo.hasPreviousPage && "+"} new {count === 1 ? "post" : "posts"}
    </button>
  );
}
