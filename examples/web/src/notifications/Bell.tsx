import { useQuery } from "@apollo/client/react";
import { Bell as BellIcon } from "lucide-react";
import { NavLink } from "react-router";

import { graphql } from "../generated";
import { useLive } from "../kith/useLive";

export const UnreadNotifications = graphql(`query UnreadNotifications { viewer { id unreadNotificationCount } }`);
const BellRang = graphql(`subscription BellRang { notificationAdded { cursor } }`);

export function Bell() {
  const { data, refetch } = useQuery(UnreadNotifications);
  useLive(BellRang, { onEvent: () => refetch(), catchUp: refetch });
  const unread = data?.viewer?.unreadNotificationCount;
  return <NavLink to="/notifications"><BellIcon /><span>Notifications</span>{!!unread && <b className="badge">{unread}</b>}</NavLink>;
}
