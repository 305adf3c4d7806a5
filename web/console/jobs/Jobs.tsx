import { useApi } from "../api/context";
import { FailingWebhooksOperation, type JobFragment, ParkedEventsOperation, ReplayEventsOperation, RetryWebhooksOperation } from "../api/generated";
import { useList } from "../api/useList";
import { useAsk } from "../ui/Dialog";
import { ScreenHeader, Section } from "../ui/Screen";
import { Paged } from "../ui/States";
import { Table } from "../ui/Table";
import { count, Time, UserText } from "../ui/Text";

const queues = [
  {
    title: "Parked events", noun: "event", verb: "Replay", read: ParkedEventsOperation, rerun: ReplayEventsOperation, retriesByItself: false,
    empty: "No event is parked.",
    advice: "Fix the cause first. An event that keeps failing is parked again.",
  },
  {
    title: "Failing webhooks", noun: "webhook", verb: "Retry", read: FailingWebhooksOperation, rerun: RetryWebhooksOperation, retriesByItself: true,
    empty: "No webhook is failing.",
    advice: "Kith sends to your endpoint now, without waiting for the next attempt.",
  },
];

export function Jobs() {
  return (
    <>
      <ScreenHeader title="Jobs" />
      {queues.map((queue) => <JobQueue key={queue.title} {...queue} />)}
    </>
  );
}

function JobQueue({ title, noun, verb, read, rerun, retriesByItself, empty, advice }: (typeof queues)[number]) {
  const [api, ask] = [useApi(), useAsk()];
  const list = useList(read, {}, ({ admin }) => admin?.jobs);

  const askToRerun = (id?: string) => ask({
    title: id ? `${verb} this ${noun}?` : `${verb} all ${title.toLowerCase()}?`,
    body: <p>{advice}</p>,
    confirm: verb,
    run: async () => `Put ${count((await api.mutate(rerun, { id })).count ?? 0, noun)} back in line.`,
  });

  return (
    <Section title={title} action={list.nodes.length > 0 && <button className="small" onClick={() => askToRerun()}>{verb} all</button>}>
      <Paged list={list} empty={empty}>
        <Table<JobFragment>
          label={title}
          rows={list.nodes}
          columns={{
            Kind: ({ kind }) => <code className="whole">{kind || "cache change"}</code>,
            Cause: ({ cause }) => <UserText>{cause}</UserText>,
            Attempts: ({ attempts }) => attempts,
            Created: ({ createdAt }) => <Time at={createdAt} />,
            ...(retriesByItself && { "Next attempt": ({ nextAttemptAt }) => nextAttemptAt && <Time at={nextAttemptAt} /> }),
          }}
          action={({ id }) => <button className="small" onClick={() => askToRerun(id)}>{verb}</button>}
        />
      </Paged>
    </Section>
  );
}
