import { type AccountFragment, AccountsOperation } from "../api/generated";
import { type List, useList } from "../api/useList";
import { href, type Params, useRoute } from "../route";
import { ScreenHeader, Segments } from "../ui/Screen";
import { SearchBox } from "../ui/SearchBox";
import { Paged } from "../ui/States";
import { Table } from "../ui/Table";
import { Badge, Handle, Time, UserText } from "../ui/Text";
import { AccountBadges } from "./AccountBadges";
import { AccountDetail } from "./AccountDetail";

export function Accounts() {
  const { id, ...filters } = useRoute().params;
  // The list stays loaded behind an account, so that its pages are still there on the way back.
  const list = useAccounts(filters);
  if (id) {
    return <AccountDetail key={id} id={id} listHref={href("accounts", filters)} />;
  }
  return (
    <>
      <ScreenHeader title="Accounts" />
      <div className="filters">
        <SearchBox param="search" label="Search accounts" placeholder="Handle, name, phone, external id or id" />
        <Segments label="Which accounts" param="state" value={filters.state ?? ""} options={{ All: "", Active: "active", Suspended: "suspended" }} />
      </div>
      <div className="card">
        <Paged list={list} empty="No account matches.">
          <Table label="Accounts" rows={list.nodes} columns={{
            Handle: (account) => <a href={href("accounts", { ...filters, id: account.id })}><Handle of={account} /></a>,
            Name: ({ displayName }) => <UserText>{displayName}</UserText>,
            State: (account) => <>{!account.isSuspended && <Badge tone="good">Active</Badge>} <AccountBadges account={account} /></>,
            "External id": ({ externalId }) => externalId && <code><bdi>{externalId}</bdi></code>,
            "Signed up": ({ createdAt }) => <Time at={createdAt} />,
          }} />
        </Paged>
      </div>
    </>
  );
}

/** Kith lists the newest first, which can bury @ann under many @anna's. So the account with exactly that handle leads. */
function useAccounts(filters: Params): List<AccountFragment> {
  const search = filters.search?.trim() || undefined;
  const suspended = filters.state ? filters.state === "suspended" : undefined;
  return useList(AccountsOperation, { search, isSearch: search !== undefined, suspended }, ({ admin }) => {
    const exact = admin?.exact && (suspended === undefined || admin.exact.isSuspended === suspended) ? admin.exact : null;
    return admin?.accounts && { ...admin.accounts, nodes: [exact, ...admin.accounts.nodes] };
  });
}
