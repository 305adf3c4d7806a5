import { useApi } from "../api/context";
import { type AccountFragment, AccountHistoryOperation, AccountPostsOperation, AccountReportsOperation } from "../api/generated";
import { useList } from "../api/useList";
import { Deed, Official } from "../audit/entry";
import { Evidence } from "../reports/Evidence";
import { Quote, removeContent } from "../reports/questions";
import { ReportItem } from "../reports/ReportItem";
import { useAsk } from "../ui/Dialog";
import { Section } from "../ui/Screen";
import { Paged } from "../ui/States";
import { Time, UserText } from "../ui/Text";

export function History({ id, title }: { id: string; title: string }) {
  const list = useList(AccountHistoryOperation, { id }, ({ admin }) => admin?.account?.history);
  return (
    <Section title={title}>
      <Paged list={list} empty="Nothing has been done to this account.">
        <ul className="items">
          {list.nodes.map((entry) => (
            <li key={entry.id}>
              <div className="line"><span><Deed entry={entry} /></span><small>by <Official entry={entry} />, <Time at={entry.createdAt} /></small></div>
              {entry.reason && <p><UserText>{entry.reason}</UserText></p>}
            </li>
          ))}
        </ul>
      </Paged>
    </Section>
  );
}

export function ReportsOfAccount({ id }: { id: string }) {
  const list = useList(AccountReportsOperation, { id }, ({ admin }) => admin?.account?.reports);
  return (
    <Section title="Reports">
      <Paged list={list} empty="Nobody has reported this account or its content.">
        <ul className="items">{list.nodes.map((report) => <ReportItem key={report.id} report={report} />)}</ul>
      </Paged>
    </Section>
  );
}

export function PublicPosts({ account: { id, isSuspended } }: { account: AccountFragment }) {
  const [api, ask] = [useApi(), useAsk()];
  const list = useList(AccountPostsOperation, { id }, ({ admin }) => admin?.account?.publicPosts);
  return (
    <Section title="Public posts">
      <Paged list={list} empty={isSuspended ? "Their posts are hidden while they are suspended." : "No public posts."}>
        <ul className="items">
          {list.nodes.map((post) => (
            <li key={post.id}>
              <div className="line">
                <small><Time at={post.createdAt} /> · <code>{post.id}</code></small>
                <button className="small risky" onClick={() => ask(removeContent(api, "Remove this post?", <Quote text={post.text} />, post.id))}>Remove</button>
              </div>
              <Evidence content={post} empty={post.isRepost ? "A repost." : undefined} />
            </li>
          ))}
        </ul>
      </Paged>
    </Section>
  );
}
