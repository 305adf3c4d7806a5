import { useMutation } from "@apollo/client/react";
import { Gift } from "lucide-react";
import { useState } from "react";
import { useNavigate } from "react-router";

import { graphql } from "../generated";
import type { ChatFragment } from "../generated/graphql";
import { forget } from "../kith/forget";
import type { Place } from "../kith/outbox";
import { RedPacketForm } from "../money/RedPacketForm";
import { Action } from "../ui/Action";
import { SendBox } from "../write/SendBox";
import { useDraft } from "../write/useDraft";
import { useRecorder } from "./Recorder";
import { useAnnounceTyping } from "./typing";

const AnswerMessageRequest = graphql(`mutation AnswerMessageRequest($id: ID!, $accept: Boolean!) { answerMessageRequest(conversationId: $id, accept: $accept) }`);

/** The foot of a thread: where one writes, or answers a request, or reads why one cannot. */
export function Writer({ chat, place, peerWroteLast }: { chat: ChatFragment; place: Place; peerWroteLast: boolean }) {
  const [giving, setGiving] = useState(false);
  const [microphone, recordingBar] = useRecorder(place);
  useAnnounceTyping(chat.id, useDraft(place).draft.text);
  if (!chat.viewerMayWrite) {
    return <p className="state">Only friends can write to each other.</p>;
  }
  if (chat.isRequest) {
    return peerWroteLast ? <RequestAnswer id={chat.id} /> : (
      <><p className="request">You can send three texts until your request is accepted.</p><SendBox label="Write a message" place={place} /></>
    );
  }
  return recordingBar ?? (
    <>
      {giving && <RedPacketForm conversationId={place.id} onSent={() => setGiving(false)} />}
      <SendBox label="Write a message" placeholder="Message" place={place}>
        <button type="button" className="plain" aria-label="Red packet" aria-expanded={giving} onClick={() => setGiving(!giving)}><Gift /></button>
        {microphone}
      </SendBox>
    </>
  );
}

function RequestAnswer({ id }: { id: string }) {
  const navigate = useNavigate();
  const [accept] = useMutation(AnswerMessageRequest, {
    variables: { id, accept: true },
    update: (cache) => cache.modify({ id: cache.identify({ __typename: "Conversation", id }), fields: { isRequest: () => false } }),
  });
  const [decline] = useMutation(AnswerMessageRequest, { variables: { id, accept: false }, update: (cache) => forget(cache, "Conversation", id) });
  return (
    <div className="request">
      <p>They are not told that you have read this, or that you decline.</p>
      <div className="buttons">
        <Action className="primary" run={() => accept()}>Accept</Action>
        <Action run={() => decline().then(() => navigate("/chats"))}>Decline</Action>
      </div>
    </div>
  );
}
