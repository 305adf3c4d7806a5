import { CombinedGraphQLErrors } from "@apollo/client";

/** A failure that the app has found by itself, in words for the user. */
export class Refusal extends Error {}

const firstOf = (error: unknown) => (CombinedGraphQLErrors.is(error) ? error.errors[0] : undefined);

export const codeOf = (error: unknown) => firstOf(error)?.extensions?.code;

/** Whether the same request may succeed later. A mutation that failed in this way may also have been carried out. */
export function isTransient(error: unknown): boolean {
  const code = codeOf(error);
  return code ? code === "UNAVAILABLE" || code === "RATE_LIMITED" || code === "INTERNAL" : !(error instanceof Refusal);
}

/** Kith's messages name the API's fields. These are what the screens call them. */
const fieldLabels: Record<string, string> = {
  audienceUserIds: "the list of friends",
  avatarId: "the picture",
  birthYear: "the year of birth",
  currentPassword: "the current password",
  displayName: "the name",
  mediaIds: "one post or message",
  memberIds: "the list of members",
  newPassword: "the new password",
  shareCount: "the number of shares",
  total: "the number of coins",
  url: "the address",
  PUBLIC: "public",
};

/** Gives the end in local time, and the moderator's reason without `fieldLabels` changing any of its words. */
function explainSuspension({ reason, until }: { reason?: string | null; until?: string | null }): string {
  const end = until ? ` until ${new Date(until).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" })}` : "";
  return `This account is suspended${end}.${reason ? ` Reason: ${reason}` : ""}`;
}

export function explain(error: unknown): string {
  if (error instanceof Refusal) {
    return error.message;
  }
  const suspension = firstOf(error)?.extensions?.suspension;
  if (suspension) {
    return explainSuspension(suspension);
  }
  if (codeOf(error) === "NOT_FOUND") {
    return "That is no longer available.";
  }
  if (codeOf(error) === "RATE_LIMITED") {
    return `That was too often. Try again ${new Intl.RelativeTimeFormat("en").format(Number(firstOf(error)?.extensions?.retryAfterSeconds), "second")}.`;
  }
  const words = firstOf(error)?.message.replace(/\w+/g, (word) => (Object.hasOwn(fieldLabels, word) ? fieldLabels[word]! : word));
  return words?.replace(/^./, (first) => first.toUpperCase()) ?? "Kith cannot be reached. Try again in a moment.";
}
