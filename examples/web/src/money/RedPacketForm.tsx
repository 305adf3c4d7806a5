import { useApolloClient } from "@apollo/client/react";

import { addMessage } from "../chat/messages";
import { graphql } from "../generated";
import type { SendRedPacketInput } from "../generated/graphql";
import { isTransient } from "../kith/errors";
import { checkAge, newKey } from "../kith/idempotency";
import { useStored } from "../kith/storage";
import { useData } from "../kith/useData";
import { Action } from "../ui/Action";
import { count } from "../ui/count";
import { Field, Form, type Values } from "../ui/Form";

const Balance = graphql(`query Balance { viewer { id wallet { id balance } } }`);
const SendRedPacket = graphql(`mutation SendRedPacket($input: SendRedPacketInput!) { message: sendRedPacket(input: $input) { ...Bubble } }`);

/** A packet is stored with its key until Kith has answered. Until then the form sends nothing else, so it is never paid twice. */
export function RedPacketForm({ conversationId, onSent }: { conversationId: string; onSent: () => void }) {
  const client = useApolloClient();
  const balance = useData(Balance, {}).data?.viewer?.wallet?.balance;
  const [unanswered, setUnanswered] = useStored<SendRedPacketInput>(`packet:${conversationId}`);

  // An amount stays a string: it may be larger than a number can hold.
  async function send({ total = "", shares, greeting }: Values) {
    const input = unanswered ?? { conversationId, total, shareCount: Number(shares), greeting, idempotencyKey: newKey() };
    setUnanswered(() => input);
    try {
      checkAge(input.idempotencyKey);
      addMessage(client, conversationId, (await client.mutate({ mutation: SendRedPacket, variables: { input } })).data?.message);
    } catch (error) {
      setUnanswered((stored) => (isTransient(error) ? stored : null));
      throw error;
    }
    setUnanswered(() => null);
    onSent();
  }

  const readOnly = !!unanswered;
  return (
    <Form className="form packet-form" submit="Send packet" run={send}>
      <Field label="Coins" name="total" required inputMode="numeric" pattern="\d{1,18}" readOnly={readOnly} defaultValue={unanswered?.total ?? "88"} />
      <Field label="Shares" name="shares" required type="number" min={1} max={500} readOnly={readOnly} defaultValue={unanswered?.shareCount ?? 1} />
      <Field label="Greeting" name="greeting" readOnly={readOnly} defaultValue={unanswered?.greeting ?? "Best wishes"} />
      <small>
        {unanswered ? `Your packet of ${count(unanswered.total, "coin")} is not confirmed yet. Sending it again cannot pay twice.` : balance && `You have ${count(balance, "coin")}.`}
      </small>
      {unanswered && <Action ask="If the packet is in the chat, it has been paid. Start another?" run={() => setUnanswered(() => null)}>Start another</Action>}
    </Form>
  );
}
