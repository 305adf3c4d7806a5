import { useMutation, useQuery } from "@apollo/client/react";
import { useState } from "react";

import { graphql } from "../generated";
import { useIdempotencyKey } from "../kith/useIdempotencyKey";
import { report } from "../ui/Toast";

const Balance = graphql(`query Balance { viewer { id wallet { id balance } } }`);
const SendRedPacket = graphql(`mutation SendRedPacket($input: SendRedPacketInput!) { sendRedPacket(input: $input) { id } }`);

export function RedPacketForm({ conversationId, onSent }: { conversationId: string; onSent: () => void }) {
  const balance = useQuery(Balance, { fetchPolicy: "network-only" }).data?.viewer?.wallet?.balance;
  // An amount stays a string: it may be larger than a number can hold.
  const [total, setTotal] = useState("88");
  const [shares, setShares] = useState("1");
  const [greeting, setGreeting] = useState("Best wishes");
  const [send, { loading }] = useMutation(SendRedPacket, { onCompleted: onSent });
  const key = useIdempotencyKey();
  function submit() {
    send({ variables: { input: key.sign({ conversationId, total, shareCount: Number(shares), greeting }) } }).catch(report);
  }
  return (
    <form className="packet-form" onSubmit={(event) => { event.preventDefault(); submit(); }}>
      <label>Coins<input required inputMode="numeric" pattern="\d+" value={total} onChange={(event) => setTotal(event.target.value)} /></label>
      <label>Shares<input required type="number" min={1} max={500} value={shares} onChange={(event) => setShares(event.target.value)} /></label>
      <label>Greeting<input value={greeting} onChange={(event) => setGreeting(event.target.value)} /></label>
      <small>{balance && `You have ${balance} coins.`}</small>
      <button className="primary" disabled={loading}>Send packet</button>
    </form>
  );
}
