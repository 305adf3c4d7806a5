import { useApi } from "../api/context";
import { ResolvedReportsOperation } from "../api/generated";
import { useList } from "../api/useList";
import { useRoute } from "../route";
import { useAsk } from "../ui/Dialog";
import { ScreenHeader, Segments } from "../ui/Screen";
import { Paged } from "../ui/States";
import { AccountLink } from "../ui/Text";
import { removeById } from "./questions";
import { Queue } from "./Queue";
import { ReportItem } from "./ReportItem";

export function Reports() {
  const [api, ask] = [useApi(), useAsk()];
  const show = useRoute().params.show === "resolved" ? "resolved" : "";
  return (
    <>
      <ScreenHeader title="Reports">
        <Segments label="Which reports" param="show" value={show} options={{ Open: "", Resolved: "resolved" }} />
        <button onClick={() => ask(removeById(api))}>Remove by id</button>
      </ScreenHeader>
      {show ? <Resolved /> : <Queue />}
    </>
  );
}

function Resolved() {
  const list = useList(ResolvedReportsOperation, {}, (data) => data.reports);
  return (
    <div className="card">
      <Paged list={list} empty="No report has been resolved yet.">
        <ul className="items">
          {list.nodes.map((report) => <ReportItem key={report.id} report={report} author={<AccountLink account={report.subjectAuthor} />} />)}
        </ul>
      </Paged>
    </div>
  );
}
