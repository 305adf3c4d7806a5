import { useParams } from "react-router";

import { graphql } from "../generated";
import type { PacketFragment } from "../generated/graphql";
import { useData } from "../kith/useData";
import { useList } from "../kith/useList";
import { useOnChange } from "../kith/useOnChange";
import { Avatar, unavailable } from "../people/Person";
import { count } from "../ui/count";
import { Endless } from "../ui/Endless";
import { Heading } from "../ui/Heading";
import { Placeholder } from "../ui/States";
import { Time } from "../ui/Time";
import { OnePacket, RedPacket } from "./RedPacket";

const ClaimPage = graphql(`
  query ClaimPage($id: ID!, $from: String) {
    node(id: $id) { id ... on RedPacket { claims(after: $from) { edges { cursor node { amount createdAt user { ...Person } } } pageInfo { ...More } } } }
  }
`);

export function Winners() {
  const request = useData(OnePacket, { id: useParams().id! });
  const packet = request.data?.node;
  return (
    <>
      <Heading>Red packet</Heading>
      {packet?.__typename === "RedPacket" ? (
        <><RedPacket packet={packet} /><Claims packet={packet} /></>
      ) : (
        <Placeholder request={request}>This packet is not available.</Placeholder>
      )}
    </>
  );
}

function Claims({ packet: { id, remainingCount } }: { packet: PacketFragment }) {
  const claims = useList(ClaimPage, { id }, ({ node }) => (node?.__typename === "RedPacket" ? node.claims : null));
  useOnChange(remainingCount, claims.refresh);
  return (
    <section className="card list">
      <Endless list={claims} empty="Nobody has won yet.">
        {({ user, amount, createdAt }) => (
          <div className="row">
            <Avatar of={user ?? unavailable} />
            <div><b><bdi>{(user ?? unavailable).displayName}</bdi></b><small><Time at={createdAt} /></small></div>
            {count(amount, "coin")}
          </div>
        )}
      </Endless>
    </section>
  );
}
