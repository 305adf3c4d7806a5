import { useApolloClient, useMutation } from "@apollo/client/react";
import { useNavigate } from "react-router";

import { graphql } from "../generated";
import type { StandingFragment } from "../generated/graphql";
import { switchAccount } from "../kith/session";
import { report } from "../ui/Toast";

graphql(`
  fragment Standing on User {
    id followerCount followingCount
    relationship { id following followedBy friends requested requestedBy blocking }
  }
`);

const changes = {
  follow: graphql(`mutation Follow($id: ID!) { user: follow(userId: $id) { ...Standing } }`),
  unfollow: graphql(`mutation Unfollow($id: ID!) { user: unfollow(userId: $id) { ...Standing } }`),
  accept: graphql(`mutation Accept($id: ID!) { user: acceptFollowRequest(userId: $id) { ...Standing } }`),
  block: graphql(`mutation Block($id: ID!) { user: block(userId: $id) { ...Standing } }`),
  unblock: graphql(`mutation Unblock($id: ID!) { user: unblock(userId: $id) { ...Standing } }`),
};

const OpenChat = graphql(`mutation OpenChat($id: ID!) { chat: openDirectConversation(userId: $id) { id } }`);
const LogOut = graphql(`mutation LogOut { logOut }`);

export function RelationButtons({ user: { id, relationship } }: { user: StandingFragment }) {
  const client = useApolloClient();
  const navigate = useNavigate();
  const [openChat] = useMutation(OpenChat, { variables: { id }, onCompleted: ({ chat }) => chat && void navigate(`/chats/${chat.id}`) });
  const change = (name: keyof typeof changes) => () => void client.mutate({ mutation: changes[name], variables: { id } }).catch(report);

  if (relationship?.blocking) {
    return <button onClick={change("unblock")}>Unblock</button>;
  }
  return (
    <>
      {relationship?.requestedBy && <button className="primary" onClick={change("accept")}>Accept request</button>}
      {relationship?.following || relationship?.requested ? (
        <button onClick={change("unfollow")}>{relationship.following ? "Unfollow" : "Withdraw request"}</button>
      ) : (
        <button className="primary" onClick={change("follow")}>Follow</button>
      )}
      {relationship?.friends && <button onClick={() => void openChat().catch(report)}>Message</button>}
      <button onClick={change("block")}>Block</button>
    </>
  );
}

export function SignOut() {
  const [logOut] = useMutation(LogOut, { onCompleted: () => switchAccount(null) });
  return <button onClick={() => void logOut().catch(report)}>Sign out</button>;
}
