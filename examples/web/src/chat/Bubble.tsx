import { useMutation } from "@apollo/client/react";
import { Link } from "react-router";

import { graphql } from "../generated";
import type { BubbleFragment, ChatFragment } from "../generated/graphql";
import { useMe } from "../kith/viewer";
import { RedPacket } from "../money/RedPacket";
import { unavailable } from "../people/Person";
import { Photos } from "../posts/Photos";
import { Action } from "../ui/Action";
import { Menu } from "../ui/Menu";
import { Time } from "../ui/Time";

graphql(`
  fragment Bubble on Message { id seq text isRecalled idempotencyKey createdAt sender { ...Person } media { ...Photo } redPacket { ...Packet } }
`);

const Recall = graphql(`mutation Recall($id: ID!) { recallMessage(id: $id) { ...Bubble } }`);

/** The conversation's two marks give every message its receipt, so one event updates them all. */
function receiptOf(seq: number, { peerReadSeq, peerDeliveredSeq }: ChatFragment): string {
  if (seq <= (peerReadSeq ?? 0)) {
    return "Read";
  }
  return seq <= (peerDeliveredSeq ?? 0) ? "Delivered" : "Sent";
}

export function Bubble({ chat, message }: { chat: ChatFragment; message: BubbleFragment }) {
  const { id, text, redPacket, isRecalled } = message;
  const isMine = message.sender?.id === useMe().id;
  const [recall] = useMutation(Recall, { variables: { id } });
  return (
    <div className={isMine ? "bubble mine" : "bubble"}>
      {isRecalled ? (
        <p className="text"><i>Recalled</i></p>
      ) : (
        <>{redPacket ? <RedPacket packet={redPacket} /> : text && <p className="text" dir="auto">{text}</p>}<Photos media={message.media} /></>
      )}
      <footer>
        <small>
          {!isMine && chat.kind === "GROUP" && <><bdi>{(message.sender ?? unavailable).displayName}</bdi> · </>}
          <Time at={message.createdAt} />
          {isMine && chat.kind === "DIRECT" && ` · ${receiptOf(message.seq, chat)}`}
        </small>
        {!isRecalled && !(isMine && redPacket) && (
          <Menu label="More about this message">
            {isMine ? <Action ask="Recall this message for everyone?" run={() => recall()}>Recall</Action> : <Link to={`/report/${id}`}>Report</Link>}
          </Menu>
        )}
      </footer>
    </div>
  );
}
