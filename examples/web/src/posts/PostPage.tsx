import { useParams } from "react-router";

import { moderates } from "../communities/Communities";
import { graphql } from "../generated";
import type { PostCardFragment } from "../generated/graphql";
import { useData } from "../kith/useData";
import { useList } from "../kith/useList";
import { useOnChange } from "../kith/useOnChange";
import { useMe } from "../kith/viewer";
import { PersonRow } from "../people/Person";
import { Endless } from "../ui/Endless";
import { Heading } from "../ui/Heading";
import { Placeholder } from "../ui/States";
import { useTabs } from "../ui/useTabs";
import { Unsent } from "../write/Unsent";
import { Comments } from "./Comments";
import { OnePost, PostCard } from "./PostCard";

const LikerPage = graphql(`query LikerPage($id: ID!, $from: String) { post(id: $id) { id likers(after: $from) { ...PersonList } } }`);

export function PostPage() {
  const id = useParams().id!;
  const me = useMe();
  const request = useData(OnePost, { id });
  const post = request.data?.post;
  const [tab, tabs] = useTabs({ comments: "Comments", likes: "Likes" });
  return (
    <>
      <Heading>Post</Heading>
      {post ? (
        <><PostCard post={post} />{tabs}{tab === "comments" ? <Comments postId={id} mayDeleteAny={post.author.id === me.id || moderates(post.community)} /> : <Likers post={post} />}</>
      ) : (
        <><Placeholder request={request}>This post is not available.</Placeholder><Unsent place={{ kind: "comment", id }} /></>
      )}
    </>
  );
}

function Likers({ post: { id, likeCount } }: { post: PostCardFragment }) {
  const people = useList(LikerPage, { id }, (data) => data.post?.likers);
  useOnChange(likeCount, people.refresh);
  return <section className="card list"><Endless list={people} empty="No likes yet.">{(person) => <PersonRow person={person} />}</Endless></section>;
}
