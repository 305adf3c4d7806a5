import type { ReportFragment, ReportGroupFragment } from "../api/generated";

/** One item of the queue. */
export interface Subject extends Omit<ReportGroupFragment, "reports"> {
  id: string;
  /** Latest first. */
  reports: ReportFragment[];
}

export function toSubject(group: ReportGroupFragment): Subject {
  return { ...group, id: group.subjectId, reports: group.reports?.nodes.filter((report) => report !== null) ?? [] };
}

const nouns = new Map([["user", "profile"], ["post", "post"], ["comment", "comment"], ["message", "message"], ["community", "community"]]);

/** What an id names, judged by its prefix. Ids are opaque by contract, so this only chooses words and links. */
export const nounOf = (id: string) => nouns.get(id.split("_")[0]!) ?? "content";

/** Groups reports by the content that they quote, because it may have been edited between them. Latest first. */
export function versionsOf(reports: ReportFragment[]): { content: ReportFragment; reports: ReportFragment[] }[] {
  const versions = new Map<string, { content: ReportFragment; reports: ReportFragment[] }>();
  for (const report of reports) {
    const quoted = JSON.stringify([report.text, report.custom, report.media.map(({ id, altText }) => [id, altText])]);
    const version = versions.get(quoted) ?? { content: report, reports: [] };
    version.reports.push(report);
    versions.set(quoted, version);
  }
  return [...versions.values()];
}
