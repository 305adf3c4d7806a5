import { useApolloClient, useMutation } from "@apollo/client/react";
import { Gift } from "lucide-react";
import { useEffect, useState } from "react";
import { Link } from "react-router";

import { graphql } from "../generated";
import type { PacketFragment } from "../generated/graphql";
import { forget } from "../kith/forget";
import { useLive } from "../kith/useLive";
import { Action } from "../ui/Action";
import { count } from "../ui/count";
import { useOnScreen } from "../ui/useOnScreen";

graphql(`fragment Packet on RedPacket { id greeting total shareCount remainingCount viewerAmount expiresAt }`);

export const OnePacket = graphql(`query OnePacket($id: ID!) { node(id: $id) { id ...Packet } }`);
const PacketChanged = graphql(`subscription PacketChanged($id: ID!) { packet: redPacketChanged(id: $id) { ...Packet } }`);
const Grab = graphql(`mutation Grab($id: ID!) { grabRedPacket(id: $id) { outcome redPacket { ...Packet } } }`);

export function RedPacket({ packet }: { packet: PacketFragment }) {
  const { id, viewerAmount, remainingCount } = packet;
  const client = useApolloClient();
  const [ref, onScreen] = useOnScreen();
  useLive(PacketChanged, {
    variables: { id },
    skip: !onScreen || remainingCount === 0,
    onEvent: (data) => data.packet ?? forget(client.cache, "RedPacket", id),
    catchUp: () => client.query({ query: OnePacket, variables: { id }, fetchPolicy: "network-only" }),
  });
  const [grab, { data }] = useMutation(Grab, { variables: { id } });
  const hasExpired = useHasPassed(packet.expiresAt) || data?.grabRedPacket?.outcome === "EXPIRED";
  const result = (viewerAmount && `You won ${count(viewerAmount, "coin")}`) || (remainingCount === 0 && "All gone") || (hasExpired && "Expired");
  return (
    <div className="packet" ref={ref}>
      <Gift />
      <b>{packet.greeting || "Best wishes"}</b>
      <Link to={`/packets/${id}`}>{count(packet.total, "coin")} · {remainingCount} of {packet.shareCount} left</Link>
      {result ? <strong>{result}</strong> : <Action run={() => grab()}>Open</Action>}
    </div>
  );
}

function useHasPassed(time: string): boolean {
  const [hasPassed, setHasPassed] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setHasPassed(true), Math.max(Date.parse(time) - Date.now(), 0));
    return () => clearTimeout(timer);
  }, [time]);
  return hasPassed;
}
