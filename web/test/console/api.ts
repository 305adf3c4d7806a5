// What scenarios arrange and check through the API.
import assert from "node:assert/strict";
import { randomInt } from "node:crypto";

import { becomes } from "../example/screen";
import { type Account, type Server, testPassword } from "../kith";
import type { Deployment } from "./deployment";

export async function report(by: Account, subjectId: string, reason: string): Promise<void> {
  await by.must("mutation ($subjectId: ID!, $reason: String!) { report(subjectId: $subjectId, reason: $reason) }", { subjectId, reason });
}

/** Latest first. */
export async function openReports(admin: Account): Promise<{ id: string; reason: string }[]> {
  return (await admin.must<{ reports: { nodes: { id: string; reason: string }[] } }>("{ reports(first: 100) { nodes { id reason } } }")).reports.nodes;
}

export const openReasons = async (admin: Account) => (await openReports(admin)).map(({ reason }) => reason);

export async function dismissAllReports(admin: Account): Promise<void> {
  for (const { id } of await openReports(admin)) {
    await admin.must("mutation ($id: ID!) { resolveReport(id: $id, action: DISMISS) { id } }", { id });
  }
}

/** Some fields of an account, or null if it is deleted. */
export async function accountOf<Fields>(admin: Account, { id }: { id: string }, fields: string): Promise<Fields | null> {
  return (await admin.must<{ admin: { account: Fields | null } }>(`query ($id: ID) { admin { account(id: $id) { ${fields} } } }`, { id })).admin.account;
}

/** The actions and reasons of an account's history, latest first. */
export async function historyOf(admin: Account, account: Account): Promise<string[]> {
  const found = await accountOf<{ history: { nodes: { action: string; reason: string | null }[] } }>(admin, account, "history { nodes { action reason } }");
  return found!.history.nodes.map(({ action, reason }) => `${action}: ${reason}`);
}

export const exists = async (viewer: Account, id: string) => (await viewer.must<{ node: unknown }>("query ($id: ID!) { node(id: $id) { id } }", { id })).node !== null;

export async function loginCount(account: Account): Promise<number> {
  return (await account.must<{ viewer: { devices: unknown[] } }>("{ viewer { devices { id } } }")).viewer.devices.length;
}

/** Gives the account a new phone number, and returns it. */
export async function bindPhone({ kith, shards }: Deployment, account: Account): Promise<string> {
  const phone = `+1415555${randomInt(2000, 10_000)}`;
  await account.must("mutation ($phone: String!) { requestPhoneCode(phone: $phone, purpose: CHANGE_PHONE) { expiresAt } }", { phone });
  await becomes(() => Promise.resolve(kith.codeSentTo(phone) !== undefined), true);
  const change = "mutation ($phone: String!, $code: String!, $password: String) { changePhone(phone: $phone, code: $code, password: $password) { id } }";
  await account.must(change, { phone, code: kith.codeSentTo(phone), password: testPassword });
  // A number gets one code a minute, so Kith has to forget this one before it sends another.
  await Promise.all(shards.map((run) => run("DELETE FROM phone_codes")));
  return phone;
}

/** Returns the id of the new media. */
export async function upload(kith: Server, owner: Account, file: Buffer, altText: string): Promise<string> {
  const body = new FormData();
  const query = "mutation ($file: Upload!, $altText: String) { uploadMedia(file: $file, altText: $altText) { id } }";
  body.set("operations", JSON.stringify({ query, variables: { file: null, altText } }));
  body.set("map", JSON.stringify({ file: ["variables.file"] }));
  body.set("file", new Blob([new Uint8Array(file)]));
  const response = await fetch(kith.endpoint, { method: "POST", headers: { Authorization: `Bearer ${owner.token}` }, body });
  const { data, errors } = (await response.json()) as { data: { uploadMedia: { id: string } }; errors?: unknown };
  assert.deepEqual(errors, undefined);
  return data.uploadMedia.id;
}

/** Parks an event that has no topic, and so succeeds when it is replayed. A small id is in slot 0, on the first shard. */
export const parkEvent = ({ shards: [run] }: Deployment, id: number, cause: string) =>
  run!(`INSERT INTO events (id, slot, topic, due_at, attempts, parked, last_error) VALUES (${id}, 0, '', 0, 10, 1, '${cause}')`);
