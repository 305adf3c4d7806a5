import { graphql } from "../generated";
import type { BubbleFragment, ChatFragment } from "../generated/graphql";
import { useMe } from "../kith/viewer";
import { Photos } from "../posts/Photos";
import { Time } from "../ui/Time";
import { RedPacket } from "./RedPacket";

graphql(`fragment Bubble on Message { id seq text isRecalled createdAt sender { ...Person } media { ...Photo } redPacket { ...Packet } }`);

/** The conversation's two marks give every message its receipt, so one event updates them all. */
function receiptOf(seq: number, { peerReadSeq, peerDeliveredSeq }: ChatFragment): string {
  if (seq <= (peerReadSeq ?? 0)) {
    return "Read";
  }
  return seq <= (peerDeliveredSeq ?? 0) ? "Delivered" : "Sent";
}

export function Bubble({ chat, message }: { chat: ChatFragment; message: BubbleFragment }) {
  const isMine = message.sender?.id === useMe().id;
  return (
    <div className={isMine ? "bubble mine" : "bubble"}>
      {message.redPacket ? (
        <RedPacket packet={message.redPacket} />
      ) : (
        <p className="text" dir="auto">{message.isRecalled ? <i>Recalled</i> : message.text}</p>
      )}
      <Photos media={message.media} />
      <small>
        {!isMine && chat.kind === "GROUP" && <><bdi>{message.sender?.displayName ?? "Deleted account"}</bdi> · </>}
        <Time at={message.createdAt} />
        {isMine && chat.kind === "DIRECT" && ` · ${receiptOf(message.seq, chat)}`}
      </small>
    </div>
  );
}
