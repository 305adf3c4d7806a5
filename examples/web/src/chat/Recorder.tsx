import { useApolloClient } from "@apollo/client/react";
import { Mic } from "lucide-react";
import { useEffect, useEffectEvent, useState } from "react";

import { Refusal } from "../kith/errors";
import { type Place, useOutbox } from "../kith/outbox";
import { sendFile } from "../kith/upload";
import { minutesAndSeconds } from "../posts/VoiceNote";
import { Action } from "../ui/Action";

const longestMs = 10 * 60_000;

interface Recording {
  startedAt: number;
  /** Frees the microphone, and returns what was recorded. It may be called again. */
  stop: () => Promise<Blob>;
}

/** Each browser records in a format of its own. Kith converts them all to one that every browser plays. */
async function record(): Promise<Recording> {
  // Browsers leave `mediaDevices` out on a page that is not served securely.
  const microphone = await navigator.mediaDevices?.getUserMedia({ audio: true }).catch(() => undefined);
  if (!microphone) {
    throw new Refusal("The microphone is not available. Allow this site to use it.");
  }
  const recorder = new MediaRecorder(microphone);
  const recorded = new Promise<Blob>((resolve) => (recorder.ondataavailable = ({ data }) => resolve(data)));
  recorder.start();
  const stop = () => {
    recorder.stop();
    microphone.getTracks().forEach((track) => track.stop());
    return recorded;
  };
  return { startedAt: Date.now(), stop };
}

/** Returns the button that starts a voice note, and the bar that sends it, if one has been started. */
export function useRecorder(place: Place) {
  const [recording, setRecording] = useState<Recording>();
  useEffect(() => () => void recording?.stop(), [recording]);
  const button = <Action className="plain" aria-label="Record a voice note" run={() => record().then(setRecording)}><Mic /></Action>;
  return [button, recording && <RecordingBar place={place} recording={recording} close={() => setRecording(undefined)} />] as const;
}

function RecordingBar({ place, recording, close }: { place: Place; recording: Recording; close: () => void }) {
  const client = useApolloClient();
  const outbox = useOutbox(place);
  const [ms, setMs] = useState(0);
  const [state, setState] = useState<"Recording" | "Sending" | "Not sent">("Recording");

  function stopAtTheLimit() {
    setState("Not sent");
    void recording.stop();
  }
  const tick = useEffectEvent(() => (ms < longestMs - 1000 ? setMs(Date.now() - recording.startedAt) : stopAtTheLimit()));
  useEffect(() => {
    const ticking = state === "Recording" ? setInterval(tick, 250) : undefined;
    return () => clearInterval(ticking);
  }, [state]);

  // If the upload fails, the note stays here and can be sent again. Once it is uploaded, the outbox sees it through.
  async function send() {
    setState("Sending");
    const note = await recording.stop();
    const id = await sendFile(client, note, note.type, "The voice note").finally(() => setState("Not sent"));
    outbox.enqueue({ text: "", mediaIds: [id], isVoiceNote: true });
    close();
  }

  return (
    <div className="send-box recording">
      <Mic /><span role="timer">{state} · {minutesAndSeconds(ms)}</span>
      <button type="button" disabled={state === "Sending"} onClick={close}>Discard</button>
      <Action className="primary" aria-label="Send the voice note" run={send}>Send</Action>
    </div>
  );
}
