import { AccountBadges } from "../accounts/AccountBadges";
import { History } from "../accounts/activity";
import type { ReportAction } from "../api/generated";
import { Empty } from "../ui/States";
import { AccountLink, count, Time } from "../ui/Text";
import { Evidence } from "./Evidence";
import { Complaint } from "./ReportItem";
import { nounOf, type Subject, versionsOf } from "./subject";

export function SubjectPanel({ subject, act }: { subject: Subject; act: (action: ReportAction) => void }) {
  const { id, author, reports, reportCount, firstReportedAt } = subject;
  const versions = versionsOf(reports);
  return (
    <>
      <section className="card" aria-label="Subject">
        <div className="card-header">
          <div aria-live="polite">
            <h2><span className="noun">{nounOf(id)}</span> by <AccountLink account={author} /> {author && <AccountBadges account={author} />}</h2>
            <small><code>{id}</code> · waiting since <Time at={firstReportedAt} /></small>
          </div>
          {reports.length > 0 && (
            <div className="buttons">
              <button onClick={() => act("DISMISS")}>Dismiss</button>
              <button className="risky" onClick={() => act("REMOVE_CONTENT")}>{nounOf(id) === "profile" ? "Clear profile" : "Remove"}</button>
              {author && <button className="risky" onClick={() => act("SUSPEND_AUTHOR")}>Suspend author</button>}
            </div>
          )}
        </div>
        <ul className="items">
          {versions.map(({ content, reports }, index) => (
            <li key={content.id}>
              {versions.length > 1 && <h3>{index === 0 ? "Latest reported version" : "Earlier version"}</h3>}
              <Evidence content={content} />
              {reports.map((report) => <Complaint key={report.id} report={report} />)}
            </li>
          ))}
        </ul>
        {reports.length === 0 && <Empty>Its reports could not be read. Refresh to try again.</Empty>}
        {reports.length > 0 && reportCount > reports.length && (
          <Empty>Not shown: {count(reportCount - reports.length, "earlier report")}, which your decision also resolves.</Empty>
        )}
      </section>
      {author && <History id={author.id} title="The author's history" />}
    </>
  );
}
