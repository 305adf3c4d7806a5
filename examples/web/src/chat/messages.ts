import type { ApolloClient } from "@apollo/client";
import { useApolloClient } from "@apollo/client/react";
import { useEffect, useRef } from "react";

import { graphql } from "../generated";
import type { BubbleFragment } from "../generated/graphql";
import type { Courier } from "../kith/outbox";
import { useChore } from "../kith/useChore";
import { useData } from "../kith/useData";
import { readPage } from "../kith/useList";
import { useLive } from "../kith/useLive";
import { useOnChange } from "../kith/useOnChange";
import { useMissedChanges } from "./changes";

const MessagePage = graphql(`
  query MessagePage($id: ID!, $first: Int, $afterSeq: Int, $last: Int) {
    conversation(id: $id) { id messages(first: $first, afterSeq: $afterSeq, last: $last) { nodes { ...Bubble } } }
  }
`);

const ChangePage = graphql(`
  query ChangePage($id: ID!, $after: String) {
    conversation(id: $id) { id changes(first: 100, after: $after) { nodes { ...Bubble } pageInfo { hasNextPage endCursor } } }
  }
`);

const LastChange = graphql(`query LastChange($id: ID!) { conversation(id: $id) { id lastChangeCursor } }`);
const MessageReceived = graphql(`subscription MessageReceived { message: messageReceived { ...Bubble conversation { id } } }`);
const SendMessage = graphql(`mutation SendMessage($input: SendMessageInput!) { message: sendMessage(input: $input) { ...Bubble } }`);

const pageSize = 30;
const largestPage = 100;

/** Puts a message into its thread, if that is open. The field's policy merges it with the others. */
export function addMessage(client: ApolloClient, id: string, message?: BubbleFragment | null): void {
  client.cache.updateQuery({ query: MessagePage, variables: { id } }, (data) => {
    const thread = data?.conversation;
    return thread?.messages && message ? { conversation: { ...thread, messages: { ...thread.messages, nodes: [message] } } } : undefined;
  });
}

export const sendMessage: Courier = async (client, { place: { id }, draft: { text, mediaIds, about }, idempotencyKey }) => {
  const input = { conversationId: id, text, mediaIds, replyToId: about?.id, idempotencyKey };
  const { data } = await client.mutate({ mutation: SendMessage, variables: { input } });
  addMessage(client, id, data?.message);
};

/** Numbers have no gaps, so one that is skipped is a message that was missed. Returns the number before the first such. */
function seqBeforeGap(messages: BubbleFragment[], firstReadableSeq: number): number | undefined {
  const seqs = messages.map(({ seq }) => seq);
  if (messages.length < pageSize) {
    seqs.unshift(firstReadableSeq - 1); // Less than a page must be the whole thread.
  }
  return seqs.slice(0, -1).find((seq, n) => seqs[n + 1] !== seq + 1);
}

/** A conversation's latest messages, kept current. */
export function useMessages(id: string, firstReadableSeq: number) {
  const client = useApolloClient();

  async function readOn(afterSeq: number): Promise<void> {
    const page = (await readPage(client, MessagePage, { id, first: largestPage, afterSeq })).conversation?.messages?.nodes;
    const lastOfFullPage = page?.[largestPage - 1];
    return lastOfFullPage ? readOn(lastOfFullPage.seq) : undefined;
  }

  /** Reads the recalls, edits and reactions after a cursor into the cache, and returns the cursor after them. */
  async function readChanges(after: string | null): Promise<string | null> {
    const end = (await readPage(client, ChangePage, { id, after })).conversation?.changes?.pageInfo;
    return end?.hasNextPage ? readChanges(end.endCursor ?? after) : (end?.endCursor ?? after);
  }

  // The messages that are shown have every change up to this cursor. It is undefined until the first catching up.
  const changesRead = useRef<{ id: string; cursor: string | null }>(undefined);

  async function catchUp(): Promise<void> {
    const [first] = messages;
    if (first && changesRead.current?.id === id) {
      await readOn(lastSeqBeforeGap);
      changesRead.current = { id, cursor: await readChanges(changesRead.current.cursor) };
    } else {
      const cursor = (await readPage(client, LastChange, { id })).conversation?.lastChangeCursor ?? null;
      await (first ? readOn(first.seq - 1) : readPage(client, MessagePage, { id, last: pageSize }));
      changesRead.current = { id, cursor };
    }
  }

  const request = useData(MessagePage, { id, last: pageSize }, catchUp);
  const messages = request.data?.conversation?.messages?.nodes.filter((message) => message !== null).filter(({ seq }) => seq >= firstReadableSeq) ?? [];
  useLive(MessageReceived, {
    skip: !request.data,
    onEvent: ({ message }) => message.conversation.id === id && addMessage(client, id, message),
    catchUp: request.refresh,
  });
  useMissedChanges(() => request.data && request.refresh());

  const beforeGap = seqBeforeGap(messages, firstReadableSeq);
  const lastSeqBeforeGap = beforeGap ?? messages.at(-1)?.seq ?? 0;
  const fillGap = useChore(async () => beforeGap !== undefined && (await readOn(beforeGap)));
  useOnChange(beforeGap, fillGap);

  // A closed thread hears of no recall, so it is not kept.
  useEffect(() => () => void client.cache.evict({ id: client.cache.identify({ __typename: "Conversation", id }), fieldName: "messages", broadcast: false }), [client, id]);

  const firstSeq = messages[0]?.seq ?? 0;
  const readEarlier = () => readPage(client, MessagePage, { id, first: pageSize, afterSeq: Math.max(firstSeq - 1 - pageSize, 0) });
  return { request, messages, readEarlier: firstSeq > firstReadableSeq ? readEarlier : undefined, lastSeqBeforeGap };
}
