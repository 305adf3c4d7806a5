import { useApolloClient } from "@apollo/client/react";
import { useRef } from "react";

import { graphql } from "../generated";
import type { ChatFragment, SummaryFragment } from "../generated/graphql";
import { forget } from "../kith/forget";
import { useChore } from "../kith/useChore";
import { readPage } from "../kith/useList";
import { useLive } from "../kith/useLive";
import { unavailable } from "../people/Person";
import { useLiveChanges, useMissedChanges } from "./changes";

graphql(`
  fragment Chat on Conversation {
    id kind title memberCount owner { id } peer { ...Person } firstReadableSeq peerDeliveredSeq peerReadSeq viewerReadSeq
    isMuted isRequest viewerMayWrite
  }
`);

graphql(`fragment Summary on Message { id text isRecalled media { id kind } }`);
graphql(`fragment InboxRow on Conversation { ...Chat unreadCount updatedAt lastMessage { seq ...Summary } }`);

export const InboxPage = graphql(`
  query InboxPage($from: String) {
    viewer {
      id
      conversations(after: $from) {
        edges { cursor node { ...InboxRow } }
        pageInfo { ...More }
      }
    }
  }
`);

const AnyMessage = graphql(`subscription AnyMessage { messageReceived { id } }`);
const ChatChanged = graphql(`subscription ChatChanged { event: conversationChanged { conversationId conversation { ...Chat unreadCount } } }`);
const MarkDelivered = graphql(`mutation MarkDelivered($id: ID!, $seq: Int!) { markDelivered(conversationId: $id, seq: $seq) { id } }`);

export const faceOf = (chat: ChatFragment) => chat.peer ?? (chat.title ? { displayName: chat.title } : unavailable);

/** A message in one line. */
export function summaryOf({ text, isRecalled, media }: SummaryFragment): string {
  if (isRecalled) {
    return "Recalled";
  }
  return text || (media[0]?.kind === "AUDIO" ? "Voice note" : "Attachment");
}

/** Runs on every screen. It keeps the top of the inbox current, and tells senders that their messages have arrived. */
export function useLiveInbox(): void {
  const client = useApolloClient();
  const delivered = useRef(new Map<string, number>());

  const receive = useChore(async () => {
    const { viewer } = await readPage(client, InboxPage, {});
    for (const { node: chat } of viewer?.conversations?.edges ?? []) {
      const seq = chat?.lastMessage?.seq ?? 0;
      if (chat?.kind === "DIRECT" && chat.unreadCount > 0 && seq !== delivered.current.get(chat.id)) {
        await client.mutate({ mutation: MarkDelivered, variables: { id: chat.id, seq } });
        delivered.current.set(chat.id, seq);
      }
    }
  });

  useLive(AnyMessage, { onEvent: receive, catchUp: receive });
  useLiveChanges();
  useMissedChanges(receive);
  useLive(ChatChanged, {
    onEvent: ({ event }) => (event.conversation ? receive() : forget(client.cache, "Conversation", event.conversationId)),
    catchUp: receive,
  });
}
