import { useEffect, useRef, useState } from "react";

import { useApi } from "../api/context";
import { type ReportAction, ReportQueueOperation } from "../api/generated";
import { useList } from "../api/useList";
import { href, setParams, useRoute } from "../route";
import { useAsk } from "../ui/Dialog";
import { Empty, Paged } from "../ui/States";
import { Badge, count, Handle } from "../ui/Text";
import { resolve } from "./questions";
import { Shortcuts } from "./Shortcuts";
import { nounOf, type Subject, toSubject } from "./subject";
import { SubjectPanel } from "./SubjectPanel";

export function Queue() {
  const [api, ask] = [useApi(), useAsk()];
  const list = useList(ReportQueueOperation, {}, ({ admin }) => admin?.reportQueue && {
    pageInfo: admin.reportQueue.pageInfo,
    nodes: admin.reportQueue.nodes.map((group) => group && toSubject(group)),
  });
  // A subject leaves as soon as its newest report is resolved, without waiting for the refresh. A later report brings it back.
  const [resolvedReports, setResolvedReports] = useState<(string | undefined)[]>([]);
  const subjects = list.nodes.filter(({ reports }) => !resolvedReports.includes(reports[0]?.id));
  const wanted = useRoute().params.subject;
  const position = wanted ? subjects.findIndex(({ id }) => id === wanted) : 0;
  const selected = subjects[position];

  const panel = useRef<HTMLDivElement>(null);
  useEffect(() => void (resolvedReports.length > 0 && panel.current?.focus()), [resolvedReports]);

  function move(step: number) {
    const target = subjects[position + step];
    if (target) {
      setParams({ subject: target.id }, "replace");
    }
    if (position + step >= subjects.length - 1) {
      list.loadMore();
    }
  }

  function act(action: ReportAction) {
    const newest = selected?.reports[0];
    if (!newest || (action === "SUSPEND_AUTHOR" && !selected.author)) {
      return;
    }
    ask(resolve(api, selected, newest, action, () => {
      setResolvedReports((earlier) => [...earlier, newest.id]);
      if (panel.current) { // Otherwise the admin has gone to another screen.
        setParams({ subject: (subjects[position + 1] ?? subjects[position - 1])?.id }, "replace");
      }
    }));
  }

  return (
    <>
      <Shortcuts keys={{
        j: { does: "next", run: () => move(1) },
        k: { does: "previous", run: () => move(-1) },
        d: { does: "dismiss", run: () => act("DISMISS") },
        r: { does: "remove", run: () => act("REMOVE_CONTENT") },
        s: { does: "suspend", run: () => act("SUSPEND_AUTHOR") },
      }} />
      <div className={subjects.length > 0 ? "split" : undefined}>
        <div className="card queue">
          <Paged list={{ ...list, nodes: subjects }} empty="No open reports. All is quiet.">
            <ul aria-label="Queue">{subjects.map((subject) => <QueueItem key={subject.id} subject={subject} isSelected={subject === selected} />)}</ul>
          </Paged>
        </div>
        <div ref={panel} tabIndex={-1} className="stack">
          {selected && <SubjectPanel key={selected.id} subject={selected} act={act} />}
          {!selected && subjects.length > 0 && (
            <div className="card"><Empty>That subject has been resolved{list.hasMore && ", or is further down the queue"}. Choose one from the list.</Empty></div>
          )}
        </div>
      </div>
    </>
  );
}

function QueueItem({ subject: { id, author, reports: [newest], reportCount }, isSelected }: { subject: Subject; isSelected: boolean }) {
  const link = useRef<HTMLAnchorElement>(null);
  useEffect(() => void (isSelected && link.current?.scrollIntoView({ block: "nearest" })), [isSelected]);
  return (
    <li>
      <a ref={link} href={href("reports", { subject: id })} aria-current={isSelected}>
        <span className="line">
          <span><b className="noun">{nounOf(id)}</b> by {author ? <Handle of={author} /> : "a deleted account"}</span>
          <Badge tone={reportCount > 1 ? "warning" : ""}>{count(reportCount, "report")}</Badge>
        </span>
        <bdi className="excerpt">{newest?.text || "No text"}</bdi>
      </a>
    </li>
  );
}
