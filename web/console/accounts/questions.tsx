import type { Api } from "../api/context";
import { type AccountFragment, DeleteUserOperation, EndLoginsOperation, SetAdminOperation, SetSuspendedOperation } from "../api/generated";
import { Failure } from "../api/request";
import type { Question } from "../ui/Dialog";
import { Field, ReasonField } from "../ui/Form";
import { Handle } from "../ui/Text";
import { SuspensionFields, suspensionEnd } from "./suspension";

type Ask = (api: Api, account: AccountFragment) => Question;

export const suspend: Ask = (api, account) => ({
  title: <>Suspend <Handle of={account} />?</>,
  body: <SuspensionFields note={account.isSuspended ? "This replaces their present suspension." : undefined} />,
  confirm: "Suspend",
  isDangerous: true,
  async run(values) {
    await api.mutate(SetSuspendedOperation, { id: account.id, suspended: true, reason: values.reason, until: suspensionEnd(values) });
    return <>Suspended <Handle of={account} />.</>;
  },
});

export const restore: Ask = (api, account) => ({
  title: <>Restore <Handle of={account} />?</>,
  body: <><p>They can sign in again, and their posts and comments come back.</p><ReasonField isToldTo="the user" /></>,
  confirm: "Restore",
  async run({ reason }) {
    await api.mutate(SetSuspendedOperation, { id: account.id, suspended: false, reason });
    return <>Restored <Handle of={account} />.</>;
  },
});

export const endLogins: Ask = (api, account) => ({
  title: <>End all logins of <Handle of={account} />?</>,
  body: <><p>They are signed out on every device. Tokens from an identity provider keep working.</p><ReasonField isToldTo="the user" /></>,
  confirm: "End logins",
  isDangerous: true,
  async run({ reason }) {
    await api.mutate(EndLoginsOperation, { id: account.id, reason });
    return <>Ended the logins of <Handle of={account} />.</>;
  },
});

export const toggleAdmin: Ask = (api, account) => ({
  title: account.isAdmin ? <>Revoke admin from <Handle of={account} />?</> : <>Make <Handle of={account} /> an admin?</>,
  body: (
    <>
      <p>{account.isAdmin ? "They keep their account, but can no longer use this console." : "An admin can do everything in this console, and can revoke your own role."}</p>
      <ReasonField isToldTo="the user" />
    </>
  ),
  confirm: account.isAdmin ? "Revoke admin" : "Grant admin",
  isDangerous: true,
  async run({ reason }) {
    await api.mutate(SetAdminOperation, { id: account.id, isAdmin: !account.isAdmin, reason });
    return <><Handle of={account} /> is {account.isAdmin ? "no longer" : "now"} an admin.</>;
  },
});

export const deleteAccount: Ask = (api, account) => ({
  title: <>Delete <Handle of={account} />?</>,
  body: <><p>The account and all that it wrote are erased. This cannot be undone.</p><Field label="Type the handle to confirm" name="handle" required autoCapitalize="none" /><ReasonField /></>,
  confirm: "Delete account",
  isDangerous: true,
  async run({ handle = "", reason }) {
    if (handle.trim().replace(/^@/, "").toLowerCase() !== account.handle.toLowerCase()) {
      throw new Failure("That is not this account's handle.");
    }
    await api.mutate(DeleteUserOperation, { id: account.id, reason });
    return <>Deleted <Handle of={account} />.</>;
  },
});
