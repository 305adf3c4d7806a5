import type { AccountFragment } from "../api/generated";
import { Badge } from "../ui/Text";

export function AccountBadges({ account }: { account: AccountFragment }) {
  return (
    <>
      {account.isSuspended && <Badge tone="bad">Suspended</Badge>} {account.isAdmin && <Badge tone="accent">Admin</Badge>} {account.isPrivate && <Badge>Private</Badge>}
    </>
  );
}
