import { useState } from "react";

import type { DayFragment } from "../api/generated";

export interface Measure {
  field: Exclude<keyof DayFragment, "date">;
  title: string;
  summary: "total" | "average";
}

const monthAndDay = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", timeZone: "UTC" });

export const formatDay = (date: string) => monthAndDay.format(new Date(date));

/** A bar for each day. Pointing at one shows its value in place of the summary. */
export function Chart({ measure: { field, title, summary }, days }: { measure: Measure; days: DayFragment[] }) {
  const [pointedAt, point] = useState<DayFragment>();
  const values = days.map((day) => day[field]);
  const peak = Math.max(...values);
  const total = values.reduce((sum, value) => sum + value, 0);
  const [figure, meaning] = pointedAt ? [pointedAt[field], `on ${formatDay(pointedAt.date)}`]
    : summary === "total" ? [total, `in ${days.length} days`]
    : [total / days.length, "a day on average"];

  return (
    <div className="card padded chart">
      <h2>{title}</h2>
      <p><strong>{figure.toLocaleString(undefined, { maximumFractionDigits: 1 })}</strong> <span className="quiet">{meaning}</span></p>
      <small className="peak">Peak {peak.toLocaleString()}</small>
      <svg
        viewBox={`0 0 ${days.length} 1`} preserveAspectRatio="none" onPointerLeave={() => point(undefined)}
        role="img" aria-label={`${title} by day: ${values.at(-1)} today, and at most ${peak}`}
      >
        {days.map((day, x) => {
          const height = day[field] / (peak || 1);
          return (
            <g key={day.date} onPointerEnter={() => point(day)}>
              <rect className="track" x={x} width={1} height={1} />
              <rect className="bar" x={x + 0.12} y={1 - height} width={0.76} height={height} />
            </g>
          );
        })}
      </svg>
      <div className="axis"><small>{days[0] && formatDay(days[0].date)}</small><small>Today (UTC)</small></div>
    </div>
  );
}
