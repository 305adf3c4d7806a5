import { ChartColumn, Flag, KeyRound, ListRestart, LogOut, ScrollText, User, Users } from "lucide-react";
import { useEffect } from "react";

import { Accounts } from "./accounts/Accounts";
import { useApi } from "./api/context";
import { AuditLog } from "./audit/AuditLog";
import { Communities } from "./communities/Communities";
import { Jobs } from "./jobs/Jobs";
import { Keys } from "./keys/Keys";
import { Overview } from "./overview/Overview";
import { Reports } from "./reports/Reports";
import { href, useRoute } from "./route";
import { AccountLink } from "./ui/Text";

const screens = [
  { path: "", title: "Overview", Icon: ChartColumn, Screen: Overview },
  { path: "reports", title: "Reports", Icon: Flag, Screen: Reports },
  { path: "accounts", title: "Accounts", Icon: User, Screen: Accounts },
  { path: "communities", title: "Communities", Icon: Users, Screen: Communities },
  { path: "keys", title: "Keys", Icon: KeyRound, Screen: Keys },
  { path: "jobs", title: "Jobs", Icon: ListRestart, Screen: Jobs },
  { path: "audit", title: "Audit log", Icon: ScrollText, Screen: AuditLog },
] as const;

export function Shell({ onSignOut }: { onSignOut: () => void }) {
  const { session } = useApi();
  const { screen } = useRoute();
  const current = screens.find(({ path }) => path === screen) ?? screens[0];
  useEffect(() => {
    document.title = `${current.title} · Kith console`;
    return () => void (document.title = "Kith console");
  }, [current]);

  return (
    <div className="shell">
      <header className="sidebar">
        <p className="brand">kith <span>console</span></p>
        <nav aria-label="Screens">
          {screens.map(({ path, title, Icon }) => (
            <a key={path} href={href(path)} aria-current={path === current.path ? "page" : undefined}><Icon />{title}</a>
          ))}
        </nav>
        <div className="viewer">
          <AccountLink account={session} />
          <button className="plain" onClick={onSignOut}><LogOut />Sign out</button>
        </div>
      </header>
      <main><current.Screen /></main>
    </div>
  );
}
