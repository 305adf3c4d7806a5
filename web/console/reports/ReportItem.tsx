import type { ReactNode } from "react";

import type { ReportAction, ReportFragment } from "../api/generated";
import { href } from "../route";
import { AccountLink, Badge, Time, UserText } from "../ui/Text";
import { Evidence } from "./Evidence";
import { nounOf } from "./subject";

const outcomes: Record<ReportAction, string> = { DISMISS: "Dismissed", REMOVE_CONTENT: "Removed", SUSPEND_AUTHOR: "Author suspended" };

/** One report outside the queue, with what became of it. */
export function ReportItem({ report, author }: { report: ReportFragment; author?: ReactNode }) {
  const { action, subjectId, resolvedBy, resolvedAt } = report;
  return (
    <li>
      <div className="line">
        <span><b className="noun">{nounOf(subjectId)}</b> {author && <>by {author}</>}</span>
        {action
          ? <Badge tone={action === "DISMISS" ? "" : "bad"}>{outcomes[action]}</Badge>
          : <a href={href("reports", { subject: subjectId })}>Open in the queue</a>}
        {resolvedAt && <small>by <bdi>{resolvedBy}</bdi>, <Time at={resolvedAt} /></small>}
      </div>
      <Evidence content={report} />
      <Complaint report={report} />
    </li>
  );
}

export function Complaint({ report: { reason, reporter, createdAt } }: { report: ReportFragment }) {
  return (
    <div className="complaint">
      <UserText>{reason}</UserText>
      <small>Reported by <AccountLink account={reporter} />, <Time at={createdAt} /></small>
    </div>
  );
}
