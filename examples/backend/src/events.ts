import type { Db } from "./database";
import type { Kith } from "./kith";

interface EventPage {
  cursor: string;
  hasMore: boolean;
  events: { id: string; type: string; occurredAt: string; actorExternalId: string | null; subjectExternalId: string | null }[];
}

/** Copies the next page of Kith's log into the activity table, and reports whether there is more. */
export async function followEvents(db: Db, kith: Kith): Promise<boolean> {
  const position = db.prepare("SELECT cursor FROM log_position").get() as { cursor: string } | undefined;
  const { data, errors } = await kith.send<{ events: EventPage | null }>(
    `
      query ($after: String) {
        events(after: $after, first: 100) {
          cursor
          hasMore
          events { id type occurredAt actorExternalId subjectExternalId }
        }
      }
    `,
    { after: position?.cursor },
  );
  const page = data.events;
  if (!page) throw new Error(errors[0]?.message);
  if (page.cursor === position?.cursor) return false;

  // The events and the cursor commit together. So after a crash each event is stored once: not twice, and not never.
  db.transaction(() => {
    const add = db.prepare("INSERT INTO activity (event_id, type, occurred_at, runner_id, subject_id) VALUES (?, ?, ?, ?, ?)");
    for (const event of page.events) add.run(event.id, event.type, event.occurredAt, event.actorExternalId, event.subjectExternalId);
    db.prepare("INSERT OR REPLACE INTO log_position (only_row, cursor) VALUES (1, ?)").run(page.cursor);
  })();
  return page.hasMore;
}
