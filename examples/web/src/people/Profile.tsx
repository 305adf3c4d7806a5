import { useQuery } from "@apollo/client/react";
import { useState } from "react";
import { useParams } from "react-router";

import { graphql } from "../generated";
import { useMe } from "../kith/viewer";
import { PostCard } from "../posts/PostCard";
import { Endless } from "../ui/Endless";
import { Placeholder } from "../ui/States";
import { Tabs } from "../ui/Tabs";
import { Circle, type ListName } from "./Circle";
import { Avatar, PersonRow } from "./Person";
import { RelationButtons, SignOut } from "./ProfileButtons";

const ProfileOf = graphql(`
  query ProfileOf($handle: String!) { user(handle: $handle) { ...Person ...Standing bio isPrivate } }
`);

const PostsOf = graphql(`
  query PostsOf($id: ID!, $after: String) { user(id: $id) { id posts(after: $after) { ...PostList } } }
`);

const tabs = { posts: "Posts", friends: "Friends", followers: "Followers", following: "Following" };

export function Profile() {
  const me = useMe();
  const request = useQuery(ProfileOf, { variables: { handle: useParams().handle! }, fetchPolicy: "cache-and-network" });
  const [tab, setTab] = useState<"posts" | ListName>("posts");
  const user = request.data?.user;
  if (!user) {
    return <Placeholder request={request}>There is no such account.</Placeholder>;
  }
  return (
    <>
      <header className="card profile">
        <Avatar of={user} />
        <h1>{user.displayName}</h1>
        <small>@{user.handle}{user.isPrivate && " · Private"}{user.relationship?.followedBy && " · Follows you"}</small>
        {user.bio && <p className="text">{user.bio}</p>}
        <p className="quiet"><b>{user.followerCount}</b> followers · <b>{user.followingCount}</b> following</p>
        <div className="buttons">{user.id === me.id ? <SignOut /> : <RelationButtons user={user} />}</div>
      </header>
      <Tabs labels={tabs} value={tab} onChange={setTab} />
      {/* A follow or a block changes what these lists hold. */}
      <div className="stack" key={`${tab} ${JSON.stringify(user.relationship)}`}>
        {tab === "posts" ? (
          <Posts id={user.id} />
        ) : (
          <Circle userId={user.id} name={tab}>{(person) => <PersonRow key={person.id} person={person} />}</Circle>
        )}
      </div>
    </>
  );
}

function Posts({ id }: { id: string }) {
  const request = useQuery(PostsOf, { variables: { id }, fetchPolicy: "cache-and-network" });
  return (
    <Endless request={request} list={request.data?.user?.posts} empty="No posts to show.">
      {(post) => <PostCard key={post.id} post={post} />}
    </Endless>
  );
}
