import { graphql } from "../generated";
import type { WalletEntryKind } from "../generated/graphql";
import { useList } from "../kith/useList";
import { count } from "../ui/count";
import { Endless } from "../ui/Endless";
import { Heading } from "../ui/Heading";
import { Time } from "../ui/Time";

const EntryPage = graphql(`
  query EntryPage($from: String) {
    viewer { id wallet { id balance entries(after: $from) { edges { cursor node { id kind amount createdAt } } pageInfo { ...More } } } }
  }
`);

const causes: Record<WalletEntryKind, string> = {
  ADJUSTMENT: "Adjustment",
  PACKET_SENT: "Red packet sent",
  PACKET_WON: "Red packet won",
  PACKET_REFUNDED: "Rest of a red packet",
};

const signed = new Intl.NumberFormat(undefined, { signDisplay: "always" });

export function Wallet() {
  const entries = useList(EntryPage, {}, (data) => data.viewer?.wallet?.entries);
  const balance = entries.data?.viewer?.wallet?.balance;
  return (
    <>
      <Heading>Wallet{balance && `: ${count(balance, "coin")}`}</Heading>
      <section className="card list">
        <Endless list={entries} empty="Coins that you win or send will show up here.">
          {({ kind, amount, createdAt }) => (
            <div className="row">
              <div>{causes[kind]}<small><Time at={createdAt} /></small></div>
              <b>{signed.format(BigInt(amount))}</b>
            </div>
          )}
        </Endless>
      </section>
    </>
  );
}
