import { useMutation, useQuery } from "@apollo/client/react";
import { MessagesSquare } from "lucide-react";
import { Link, NavLink } from "react-router";

import { graphql } from "../generated";
import type { ChatFragment } from "../generated/graphql";
import { useLive } from "../kith/useLive";
import { Avatar } from "../people/Person";
import { Endless } from "../ui/Endless";
import { Time } from "../ui/Time";

graphql(`fragment Chat on Conversation { id kind title memberCount peer { ...Person } peerDeliveredSeq peerReadSeq viewerReadSeq }`);

export const Inbox = graphql(`
  query Inbox($after: String) {
    viewer {
      id
      unreadMessageCount
      conversations(after: $after) {
        edges { cursor node { ...Chat unreadCount updatedAt lastMessage { id seq text isRecalled } } }
        pageInfo { ...More }
      }
    }
  }
`);

const AnyMessage = graphql(`subscription AnyMessage { messageReceived { id } }`);
const ChatChanged = graphql(`subscription ChatChanged { conversationChanged { conversation { ...Chat unreadCount } } }`);
const MarkDelivered = graphql(`mutation MarkDelivered($id: ID!, $seq: Int!) { markDelivered(conversationId: $id, seq: $seq) { id } }`);

export const faceOf = (chat: ChatFragment) => chat.peer ?? { displayName: chat.title ?? "Deleted account" };

/** Is on every page, and so is what keeps the inbox current and tells senders that their messages have arrived. */
export function ChatsLink() {
  const { data, refetch } = useQuery(Inbox);
  const [markDelivered] = useMutation(MarkDelivered);
  async function receive() {
    const inbox = await refetch();
    for (const { node: chat } of inbox.data?.viewer?.conversations?.edges ?? []) {
      if (chat?.kind === "DIRECT" && chat.unreadCount > 0 && chat.lastMessage) {
        await markDelivered({ variables: { id: chat.id, seq: chat.lastMessage.seq } });
      }
    }
  }
  useLive(AnyMessage, { onEvent: receive, catchUp: receive });
  useLive(ChatChanged, { onEvent: () => refetch(), catchUp: refetch });
  const unread = data?.viewer?.unreadMessageCount;
  return <NavLink to="/chats"><MessagesSquare /><span>Chats</span>{!!unread && <b className="badge">{unread}</b>}</NavLink>;
}

export function Chats() {
  const request = useQuery(Inbox);
  return (
    <>
      <h1>Chats</h1>
      <section className="card list">
        <Endless request={request} list={request.data?.viewer?.conversations} empty="No chats yet. Start one from a friend's profile.">
          {(chat) => (
            <Link key={chat.id} className="row" to={`/chats/${chat.id}`}>
              <Avatar of={faceOf(chat)} />
              <div><b>{faceOf(chat).displayName}</b><small>{chat.lastMessage?.isRecalled ? "Recalled" : chat.lastMessage?.text}</small></div>
              <Time at={chat.updatedAt} />
              {chat.unreadCount > 0 && <b className="badge">{chat.unreadCount}</b>}
            </Link>
          )}
        </Endless>
      </section>
    </>
  );
}
