import { useParams } from "react-router";

import { graphql } from "../generated";
import { useList } from "../kith/useList";
import { Endless } from "../ui/Endless";
import { Heading } from "../ui/Heading";
import { PostCard } from "./PostCard";

const TopicPage = graphql(`
  query TopicPage($name: String!, $from: String) { topic(name: $name) { id posts(after: $from) { ...PostList } } }
`);

export function Topic() {
  const name = useParams().name!;
  const posts = useList(TopicPage, { name }, (data) => data.topic?.posts);
  return (
    <>
      <Heading>#{name}</Heading>
      <Endless list={posts} empty="No public post has this topic.">{(post) => <PostCard post={post} />}</Endless>
    </>
  );
}
