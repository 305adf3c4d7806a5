import { ArrowLeft } from "lucide-react";

import { useApi } from "../api/context";
import { AccountDetailOperation, type AccountFragment } from "../api/generated";
import { useQuery } from "../api/useQuery";
import { href } from "../route";
import { useAsk } from "../ui/Dialog";
import { ScreenHeader } from "../ui/Screen";
import { Empty, QueryState } from "../ui/States";
import { Handle, Time, UserText } from "../ui/Text";
import { AccountBadges } from "./AccountBadges";
import { History, PublicPosts, ReportsOfAccount } from "./activity";
import { deleteAccount, endLogins, restore, suspend, toggleAdmin } from "./questions";
import { adjustWallet } from "./wallet";

export function AccountDetail({ id, listHref }: { id: string; listHref: string }) {
  const query = useQuery(AccountDetailOperation, { id });
  const account = query.data?.admin?.account;
  const isAbsent = query.data && !account && query.failures.length === 0;
  return (
    <>
      <a className="back" href={listHref}><ArrowLeft />All accounts</a>
      <ScreenHeader title={account ? <><Handle of={account} /> <AccountBadges account={account} /></> : "Account"}>
        <a href={href("audit", { subject: id })}>See in the audit log</a>
      </ScreenHeader>
      <QueryState query={query} />
      {isAbsent && <div className="card"><Empty>This account has been deleted, or never existed.</Empty></div>}
      {account && (
        <>
          {account.isSuspended && (
            <p className="banner">
              Suspended until {account.suspendedUntil ? <Time at={account.suspendedUntil} /> : "restored"}.{" "}
              {account.suspensionReason && <>Reason: <UserText>{account.suspensionReason}</UserText></>}
            </p>
          )}
          <div className="card">
            <dl className="facts">
              <div><dt>Name</dt><dd><UserText>{account.displayName}</UserText></dd></div>
              <div><dt>Id</dt><dd><code>{account.id}</code></dd></div>
              <div><dt>External id</dt><dd>{account.externalId ? <code><bdi>{account.externalId}</bdi></code> : "None"}</dd></div>
              <div><dt>Signed up</dt><dd><Time at={account.createdAt} /></dd></div>
              <div><dt>Balance</dt><dd>{account.balance === null ? "Unknown" : BigInt(account.balance).toLocaleString()}</dd></div>
              {account.bio && <div className="wide"><dt>Bio</dt><dd><UserText>{account.bio}</UserText></dd></div>}
            </dl>
            <Actions account={account} />
          </div>
          <div className="columns">
            <div className="stack"><History id={id} title="History" /><ReportsOfAccount id={id} /></div>
            <PublicPosts account={account} />
          </div>
        </>
      )}
    </>
  );
}

/** Leaves out what Kith would refuse: admins cannot suspend, sign out or demote themselves, and an admin cannot be deleted. */
function Actions({ account }: { account: AccountFragment }) {
  const [api, ask] = [useApi(), useAsk()];
  const isOther = account.id !== api.session.id;
  return (
    <div className="buttons card-footer">
      {isOther && <button onClick={() => ask(suspend(api, account))}>{account.isSuspended ? "Change suspension" : "Suspend"}</button>}
      {account.isSuspended && <button onClick={() => ask(restore(api, account))}>Restore</button>}
      {isOther && <button onClick={() => ask(endLogins(api, account))}>End logins</button>}
      <button onClick={() => ask(adjustWallet(api, account))}>Adjust wallet</button>
      {isOther && <button onClick={() => ask(toggleAdmin(api, account))}>{account.isAdmin ? "Revoke admin" : "Grant admin"}</button>}
      {!account.isAdmin && <button className="risky" onClick={() => ask(deleteAccount(api, account))}>Delete</button>}
    </div>
  );
}
