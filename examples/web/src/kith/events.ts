import { ApolloLink } from "@apollo/client";
import { OperationTypeNode } from "graphql";
import { defer, finalize, map, Subject } from "rxjs";

type Entity = Record<string, unknown> & { id: string };

const changed = new Subject<Entity>();

/** Makes an event's fields win over those in the answers that are on their way. Each later change must send an event too. */
export const preferEvent = (entity: Entity) => changed.next(entity);

/** Returns a copy of an answer in which each object has the values of its event, for the fields that both have. */
function withEvents(value: unknown, events: Map<unknown, Entity>): unknown {
  if (Array.isArray(value)) {
    return value.map((item) => withEvents(item, events));
  }
  if (value === null || typeof value !== "object") {
    return value;
  }
  const event = events.get((value as Partial<Entity>).id);
  return Object.fromEntries(Object.entries(value).map(([name, field]) => [name, event && name in event ? event[name] : withEvents(field, events)]));
}

/**
 * An answer can be older than an event that arrives before it, and would undo that event in the cache for good. If the
 * answer is the newer one, nothing is lost by preferring the event, since another follows.
 */
export const applyEventsToAnswers = new ApolloLink((operation, forward) => {
  const answers = defer(() => {
    const events = new Map<unknown, Entity>();
    const listening = changed.subscribe((entity) => events.set(entity.id, entity));
    return forward(operation).pipe(
      map((answer) => (events.size > 0 ? (withEvents(answer, events) as ApolloLink.Result) : answer)),
      finalize(() => listening.unsubscribe()),
    );
  });
  return operation.operationType === OperationTypeNode.SUBSCRIPTION ? forward(operation) : answers;
});
