import { useQuery, useReactiveVar } from "@apollo/client/react";
import { Bookmark, House, Search, UserRound } from "lucide-react";
import { useEffect } from "react";
import { Link, Navigate, NavLink, Route, Routes, useLocation } from "react-router";

import { Chats, ChatsLink } from "./chat/Chats";
import { Thread } from "./chat/Thread";
import { graphql } from "./generated";
import { isOffline } from "./kith/client";
import { Me } from "./kith/viewer";
import { Bell } from "./notifications/Bell";
import { Notifications } from "./notifications/Notifications";
import { People } from "./people/People";
import { Profile } from "./people/Profile";
import { Favorites } from "./posts/Favorites";
import { Feed } from "./posts/Feed";
import { PostPage } from "./posts/PostPage";
import { Topic } from "./posts/Topic";
import { Placeholder } from "./ui/States";

const WhoAmI = graphql(`query WhoAmI { viewer { id user { ...Person } } }`);

export function App() {
  const request = useQuery(WhoAmI);
  const offline = useReactiveVar(isOffline);
  const { pathname } = useLocation();
  useEffect(() => void scrollTo(0, 0), [pathname]);

  const me = request.data?.viewer?.user;
  if (!me) {
    return <Placeholder request={request}>You are signed out.</Placeholder>;
  }
  return (
    <Me value={me}>
      <div className="shell">
        <nav>
          <Link to="/" className="brand">kith</Link>
          <NavLink to="/" end><House /><span>Home</span></NavLink>
          <NavLink to="/people"><Search /><span>People</span></NavLink>
          <Bell />
          <ChatsLink />
          <NavLink to="/favorites"><Bookmark /><span>Favorites</span></NavLink>
          <NavLink to={`/u/${me.handle}`}><UserRound /><span>Profile</span></NavLink>
        </nav>
        {/* The key gives each post, profile and thread its own state and subscriptions. */}
        <main key={pathname}>
          {offline && <p className="offline" role="status">Reconnecting…</p>}
          <Routes>
            <Route index element={<Feed />} />
            <Route path="people" element={<People />} />
            <Route path="notifications" element={<Notifications />} />
            <Route path="chats" element={<Chats />} />
            <Route path="chats/:id" element={<Thread />} />
            <Route path="favorites" element={<Favorites />} />
            <Route path="posts/:id" element={<PostPage />} />
            <Route path="topics/:name" element={<Topic />} />
            <Route path="u/:handle" element={<Profile />} />
            <Route path="*" element={<Navigate to="/" replace />} />
          </Routes>
        </main>
      </div>
    </Me>
  );
}
