import { useQuery } from "@apollo/client/react";
import { useParams } from "react-router";

import { graphql } from "../generated";
import { Endless } from "../ui/Endless";
import { PostCard } from "./PostCard";

const TopicPage = graphql(`
  query TopicPage($name: String!, $after: String) { topic(name: $name) { id posts(after: $after) { ...PostList } } }
`);

export function Topic() {
  const name = useParams().name!;
  const request = useQuery(TopicPage, { variables: { name }, fetchPolicy: "cache-and-network" });
  return (
    <>
      <h1>#{name}</h1>
      <Endless request={request} list={request.data?.topic?.posts} empty="No public post has this topic.">
        {(post) => <PostCard key={post.id} post={post} />}
      </Endless>
    </>
  );
}
