import { useMutation, useQuery } from "@apollo/client/react";
import { ArrowLeft, Gift } from "lucide-react";
import { useEffect, useState } from "react";
import { Link, useParams } from "react-router";

import { graphql } from "../generated";
import { useIdempotencyKey } from "../kith/useIdempotencyKey";
import { useLive } from "../kith/useLive";
import { Avatar } from "../people/Person";
import { SendBox } from "../ui/SendBox";
import { Placeholder } from "../ui/States";
import { report } from "../ui/Toast";
import { Bubble } from "./Bubble";
import { faceOf, Inbox } from "./Chats";
import { RedPacketForm } from "./RedPacketForm";

const MessagePage = graphql(`
  query MessagePage($id: ID!, $first: Int, $afterId: ID, $last: Int, $before: String) {
    conversation(id: $id) {
      ...Chat
      firstReadableSeq
      messages(first: $first, afterId: $afterId, last: $last, before: $before) { edges { cursor node { ...Bubble } } }
    }
  }
`);

const MessageReceived = graphql(`subscription MessageReceived { message: messageReceived { ...Bubble conversation { id } } }`);
const SendMessage = graphql(`mutation SendMessage($input: SendMessageInput!) { sendMessage(input: $input) { id } }`);
const MarkRead = graphql(`mutation MarkRead($id: ID!, $seq: Int!) { markRead(conversationId: $id, seq: $seq) { ...Chat } }`);

const pageSize = 30;

export function Thread() {
  const id = useParams().id!;
  const request = useQuery(MessagePage, { variables: { id, last: pageSize }, fetchPolicy: "cache-and-network" });
  const chat = request.data?.conversation;
  const edges = chat?.messages?.edges ?? [];
  const messages = edges.flatMap(({ node }) => node ?? []);

  /** Numbers have no gaps, so the first message without a successor is where to read on. */
  async function fetchNewer(afterId = messages.find(({ seq }, n) => messages[n + 1]?.seq !== seq + 1)?.id) {
    const { data } = await request.fetchMore({ variables: { first: pageSize, afterId, last: null } });
    const lastOfFullPage = data?.conversation?.messages?.edges[pageSize - 1]?.node;
    if (lastOfFullPage) {
      await fetchNewer(lastOfFullPage.id);
    }
  }
  useLive(MessageReceived, { skip: !chat, onEvent: ({ message }) => message.conversation.id === id && fetchNewer(), catchUp: fetchNewer });

  const [markRead] = useMutation(MarkRead, { refetchQueries: [Inbox] });
  const lastSeq = messages.at(-1)?.seq ?? 0;
  const hasUnread = lastSeq > (chat?.viewerReadSeq ?? 0);
  useEffect(() => {
    if (hasUnread) {
      markRead({ variables: { id, seq: lastSeq } }).catch(report);
    }
  }, [id, lastSeq, hasUnread, markRead]);

  if (!chat) {
    return <Placeholder request={request}>This chat is not available.</Placeholder>;
  }
  const fetchEarlier = () => void request.fetchMore({ variables: { before: edges[0]?.cursor } }).catch(report);
  return (
    <section className="card thread">
      <header className="byline">
        <Link className="plain" aria-label="All chats" to="/chats"><ArrowLeft /></Link>
        <Avatar of={faceOf(chat)} />
        <div><b>{faceOf(chat).displayName}</b><small>{chat.peer ? `@${chat.peer.handle}` : `${chat.memberCount} members`}</small></div>
      </header>
      <div className="scroller">
        <div className="messages" role="log">
          {(messages[0]?.seq ?? 0) > chat.firstReadableSeq && <button onClick={fetchEarlier}>Earlier messages</button>}
          {messages.length === 0 && <Placeholder request={request}>Say hello.</Placeholder>}
          {messages.map((message) => <Bubble key={message.id} chat={chat} message={message} />)}
        </div>
      </div>
      <Writer conversationId={id} />
    </section>
  );
}

function Writer({ conversationId }: { conversationId: string }) {
  const [giving, setGiving] = useState(false);
  const [sendMessage] = useMutation(SendMessage);
  const key = useIdempotencyKey();
  async function send(text: string) {
    await sendMessage({ variables: { input: key.sign({ conversationId, text }) } });
    key.forget();
  }
  return (
    <>
      {giving && <RedPacketForm conversationId={conversationId} onSent={() => setGiving(false)} />}
      <SendBox label="Write a message" send={send}>
        <button type="button" className="plain" aria-label="Red packet" aria-expanded={giving} onClick={() => setGiving(!giving)}><Gift /></button>
      </SendBox>
    </>
  );
}
