import type { ReactNode } from "react";

import { href } from "../route";

/** Text that a user wrote. It is never markup or a link, and its writing direction cannot affect the words around it. */
export const UserText = ({ children }: { children: ReactNode }) => <bdi className="user-text">{children}</bdi>;

export const Handle = ({ of }: { of: { handle: string } }) => <>@<bdi>{of.handle}</bdi></>;

export function AccountLink({ account }: { account: { id: string; handle: string } | null }) {
  return account ? <a href={href("accounts", { id: account.id })}><Handle of={account} /></a> : <span className="quiet">a deleted account</span>;
}

export function Badge({ tone = "", children }: { tone?: "good" | "warning" | "bad" | "accent" | ""; children: ReactNode }) {
  return <span className={`badge ${tone}`}>{children}</span>;
}

const dateAndTime = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export const Time = ({ at }: { at: string }) => <time dateTime={at} title={at}>{dateAndTime.format(new Date(at))}</time>;

/** Such as "1 report" or "1,200 reports". */
export const count = (number: number, noun: string) => `${number.toLocaleString()} ${noun}${number === 1 ? "" : "s"}`;
