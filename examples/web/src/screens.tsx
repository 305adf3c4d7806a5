import { Navigate, type RouteObject } from "react-router";

import { Devices } from "./account/Devices";
import { EditProfile } from "./account/EditProfile";
import { Leave } from "./account/Leave";
import { Links } from "./account/Links";
import { Notices } from "./account/Notices";
import { Privacy } from "./account/Privacy";
import { Report } from "./account/Report";
import { Settings } from "./account/Settings";
import { Chats, MessageRequests } from "./chat/Chats";
import { Forward } from "./chat/Forward";
import { Group, NewGroup } from "./chat/Group";
import { Thread } from "./chat/Thread";
import { Communities } from "./communities/Communities";
import { CommunitySettings, NewCommunity } from "./communities/CommunityForm";
import { CommunityPage } from "./communities/CommunityPage";
import { Invite } from "./communities/Invite";
import { Wallet } from "./money/Wallet";
import { Winners } from "./money/Winners";
import { Notifications } from "./notifications/Notifications";
import { Preferences } from "./notifications/Preferences";
import { AudienceListPage, AudienceLists } from "./people/AudienceLists";
import { Contacts } from "./people/Contacts";
import { Friendship } from "./people/Friendship";
import { KeptList } from "./people/KeptList";
import { People } from "./people/People";
import { Profile } from "./people/Profile";
import { EditPost } from "./posts/EditPost";
import { Favorites } from "./posts/Favorites";
import { Home } from "./posts/Feed";
import { PostPage } from "./posts/PostPage";
import { Topic } from "./posts/Topic";
import { Trash } from "./posts/Trash";
import { Search } from "./search/Search";

export const screens: RouteObject[] = [
  { index: true, Component: Home },
  { path: "posts/:id", Component: PostPage },
  { path: "posts/:id/edit", Component: EditPost },
  { path: "topics/:name", Component: Topic },
  { path: "favorites", Component: Favorites },
  { path: "trash", Component: Trash },
  { path: "search", Component: Search },
  { path: "people", Component: People },
  { path: "u/:handle", Component: Profile },
  { path: "u/:handle/befriend", element: <Friendship name="request" /> },
  { path: "u/:handle/remark", element: <Friendship name="remark" /> },
  { path: "contacts", Component: Contacts },
  { path: "lists", Component: AudienceLists },
  { path: "lists/:id", Component: AudienceListPage },
  { path: "friend-requests", element: <KeptList name="friendRequests" /> },
  { path: "requests", element: <KeptList name="requests" /> },
  { path: "blocked", element: <KeptList name="blocked" /> },
  { path: "muted", element: <KeptList name="muted" /> },
  { path: "hidden", element: <KeptList name="hidden" /> },
  { path: "communities", Component: Communities },
  { path: "communities/new", Component: NewCommunity },
  { path: "communities/:id", Component: CommunityPage },
  { path: "communities/:id/invite", Component: Invite },
  { path: "communities/:id/settings", Component: CommunitySettings },
  { path: "notifications", Component: Notifications },
  { path: "settings/notifications", Component: Preferences },
  { path: "chats", Component: Chats },
  { path: "chats/new", Component: NewGroup },
  { path: "chats/requests", Component: MessageRequests },
  { path: "forward/:id", Component: Forward },
  { path: "chats/:id", Component: Thread },
  { path: "chats/:id/group", Component: Group },
  { path: "packets/:id", Component: Winners },
  { path: "wallet", Component: Wallet },
  { path: "report/:id", Component: Report },
  { path: "settings", Component: Settings },
  { path: "settings/profile", Component: EditProfile },
  { path: "settings/privacy", Component: Privacy },
  { path: "settings/devices", Component: Devices },
  { path: "settings/links", Component: Links },
  { path: "settings/notices", Component: Notices },
  { path: "settings/leave", Component: Leave },
  { path: "*", element: <Navigate to="/" replace /> },
];
