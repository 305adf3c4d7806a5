import { useMutation } from "@apollo/client/react";
import { Gift } from "lucide-react";

import { graphql } from "../generated";
import type { PacketFragment } from "../generated/graphql";
import { report } from "../ui/Toast";

graphql(`fragment Packet on RedPacket { id greeting total shareCount remainingCount viewerAmount }`);

const Grab = graphql(`mutation Grab($id: ID!) { grabRedPacket(id: $id) { outcome redPacket { ...Packet } } }`);

export function RedPacket({ packet }: { packet: PacketFragment }) {
  const [grab, { data, loading }] = useMutation(Grab, { variables: { id: packet.id } });
  const result =
    (packet.viewerAmount && `You won ${packet.viewerAmount} coins`) ||
    (packet.remainingCount === 0 && "All gone") ||
    (data?.grabRedPacket?.outcome === "EXPIRED" && "Expired");
  return (
    <div className="packet">
      <Gift />
      <b>{packet.greeting || "Best wishes"}</b>
      <span>{packet.total} coins · {packet.remainingCount} of {packet.shareCount} left</span>
      {result ? <strong>{result}</strong> : <button disabled={loading} onClick={() => void grab().catch(report)}>Open</button>}
    </div>
  );
}
