import { useReactiveVar } from "@apollo/client/react";
import { Bell, Bookmark, BookUser, House, MessagesSquare, Search, UserRound, UsersRound } from "lucide-react";
import { useEffect, useState } from "react";
import { Link, NavLink, Outlet, ScrollRestoration, useLocation } from "react-router";

import { SignOut } from "./account/SignOut";
import { useLiveInbox } from "./chat/inbox";
import { sendMessage } from "./chat/messages";
import { graphql } from "./generated";
import type { PersonFragment } from "./generated/graphql";
import { isOffline } from "./kith/connection";
import { useDelivery } from "./kith/outbox";
import { useData } from "./kith/useData";
import { useLive } from "./kith/useLive";
import { useOnChange } from "./kith/useOnChange";
import { Me, Unread } from "./kith/viewer";
import { showBadge, usePushRenewal } from "./notifications/push";
import { sendComment } from "./posts/Comments";
import { sendPost } from "./posts/Feed";
import { Placeholder } from "./ui/States";
import { dismiss, report } from "./ui/Toast";

const WhoAmI = graphql(`query WhoAmI { viewer { id user { ...Person } } }`);
const UnreadChanged = graphql(`subscription UnreadChanged { unreadCountsChanged { notifications messages } }`);

export function App() {
  const request = useData(WhoAmI, {});
  const me = request.data?.viewer?.user;
  return me ? <Shell me={me} /> : <main className="sign-in"><Placeholder request={request} />{!request.loading && <SignOut />}</main>;
}

function Shell({ me }: { me: PersonFragment }) {
  const offline = useReactiveVar(isOffline);
  const { pathname } = useLocation();
  useOnChange(pathname, dismiss);
  useDelivery({ post: sendPost, comment: sendComment, message: sendMessage }, report);
  useLiveInbox();
  usePushRenewal();

  // This subscription starts with the counts as they are, so there is nothing to catch up on.
  const [unread, setUnread] = useState({ notifications: 0, messages: 0 });
  useLive(UnreadChanged, { onEvent: (data) => setUnread(data.unreadCountsChanged) });
  const total = unread.notifications + unread.messages;
  useEffect(() => showBadge(total), [total]);

  return (
    <div className="shell">
      <title>{total > 0 ? `(${total}) Kith` : "Kith"}</title>
      <nav>
        <Link to="/" className="brand">kith</Link>
        <NavLink to="/" end><House /><span>Home</span></NavLink>
        <NavLink to="/search"><Search /><span>Search</span></NavLink>
        <NavLink to="/people"><BookUser /><span>People</span></NavLink>
        <NavLink to="/communities"><UsersRound /><span>Communities</span></NavLink>
        <NavLink to="/notifications"><Bell /><span>Notifications</span>{unread.notifications > 0 && <b className="badge">{unread.notifications}</b>}</NavLink>
        <NavLink to="/chats"><MessagesSquare /><span>Chats</span>{unread.messages > 0 && <b className="badge">{unread.messages}</b>}</NavLink>
        <NavLink to="/favorites"><Bookmark /><span>Favorites</span></NavLink>
        <NavLink to={`/u/${me.handle}`}><UserRound /><span>Profile</span></NavLink>
      </nav>
      {/* The key gives each post, profile and thread its own state. */}
      <main key={pathname}>
        {offline && <p className="offline" role="status">Reconnecting…</p>}
        <Me value={me}><Unread value={unread}><Outlet /></Unread></Me>
      </main>
      <ScrollRestoration />
    </div>
  );
}
