import { type AuditEntryFragment, AuditLogOperation } from "../api/generated";
import { useList } from "../api/useList";
import { nounOf } from "../reports/subject";
import { href, useRoute } from "../route";
import { ScreenHeader } from "../ui/Screen";
import { SearchBox } from "../ui/SearchBox";
import { Paged } from "../ui/States";
import { Table } from "../ui/Table";
import { Time, UserText } from "../ui/Text";
import { Deed, Official } from "./entry";

export function AuditLog() {
  const { params } = useRoute();
  const filter = { by: params.by?.trim().replace(/^@/, "") || undefined, subjectId: params.subject?.trim() || undefined };
  const list = useList(AuditLogOperation, filter, ({ admin }) => admin?.auditLog);
  return (
    <>
      <ScreenHeader title="Audit log" />
      <div className="filters">
        <SearchBox param="by" label="Filter by who" placeholder="Who: a handle, key or “command line”" />
        <SearchBox param="subject" label="Filter by subject" placeholder="Subject: the id of a user, content or key" />
      </div>
      <div className="card">
        <Paged list={list} empty={filter.by || filter.subjectId ? "No entry matches." : "Nothing has been done yet."}>
          <Table label="Audit log" rows={list.nodes} columns={{
            When: ({ createdAt }) => <Time at={createdAt} />,
            Who: (entry) => <Official entry={entry} />,
            What: (entry) => <Deed entry={entry} />,
            Subject: (entry) => <Subject entry={entry} />,
            Reason: ({ reason }) => reason && <UserText>{reason}</UserText>,
          }} />
        </Paged>
      </div>
    </>
  );
}

function Subject({ entry: { subjectId, ownerId } }: { entry: AuditEntryFragment }) {
  const accountId = subjectId && nounOf(subjectId) === "profile" ? subjectId : ownerId;
  return subjectId && (
    <span className="subject">
      <a href={href("audit", { subject: subjectId })}><code>{subjectId}</code></a>
      {accountId && <a href={href("accounts", { id: accountId })}>{accountId === subjectId ? "Account" : "Owner"}</a>}
    </span>
  );
}
