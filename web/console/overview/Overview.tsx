import { type DayFragment, DaysOperation } from "../api/generated";
import { useQuery } from "../api/useQuery";
import { useRoute } from "../route";
import { ScreenHeader, Segments } from "../ui/Screen";
import { QueryState } from "../ui/States";
import { Chart, formatDay, type Measure } from "./Chart";
import { Health } from "./Health";

const ranges = { "7 days": "7", "30 days": "30", "90 days": "90", "1 year": "365" };

const measures: Measure[] = [
  // The same user is active on many days, so a sum of these would mean nothing.
  { field: "activeUsers", title: "Active users", summary: "average" },
  { field: "signUps", title: "Sign-ups", summary: "total" },
  { field: "posts", title: "Posts", summary: "total" },
  { field: "likes", title: "Likes", summary: "total" },
  { field: "messages", title: "Messages", summary: "total" },
];

export function Overview() {
  const { params } = useRoute();
  const range = Object.values(ranges).find((days) => days === params.days) ?? "30";
  const query = useQuery(DaysOperation, { count: Number(range) });
  const days = query.data?.admin?.days;
  return (
    <>
      <ScreenHeader title="Overview"><Segments label="Range" param="days" value={range} options={ranges} /></ScreenHeader>
      <Health />
      <QueryState query={query} />
      {days && <div className="charts">{measures.map((measure) => <Chart key={measure.field} measure={measure} days={days} />)}</div>}
      {days && <DayTable days={days} />}
    </>
  );
}

function DayTable({ days }: { days: DayFragment[] }) {
  return (
    <details className="card">
      <summary>Show the figures as a table</summary>
      <table className="figures" aria-label="Totals by day">
        <thead><tr><th scope="col">Day (UTC)</th>{measures.map(({ title }) => <th key={title} scope="col">{title}</th>)}</tr></thead>
        <tbody>
          {days.toReversed().map((day) => (
            <tr key={day.date}>
              <th scope="row">{formatDay(day.date)}</th>
              {measures.map(({ field }) => <td key={field}>{day[field].toLocaleString()}</td>)}
            </tr>
          ))}
        </tbody>
      </table>
    </details>
  );
}
