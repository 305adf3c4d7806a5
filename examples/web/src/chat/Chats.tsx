import { Link } from "react-router";

import { useList } from "../kith/useList";
import { Avatar } from "../people/Person";
import { Endless } from "../ui/Endless";
import { Time } from "../ui/Time";
import { faceOf, InboxPage } from "./inbox";

export function Chats() {
  const chats = useList(InboxPage, {}, (data) => data.viewer?.conversations);
  return (
    <>
      <header className="heading"><h1>Chats</h1><Link className="button" to="/chats/new">New group</Link></header>
      <section className="card list">
        <Endless list={chats} empty="No chats yet. Start one from a friend's profile.">
          {({ lastMessage: last, ...chat }) => (
            <Link className="row" to={`/chats/${chat.id}`}>
              <Avatar of={faceOf(chat)} />
              <div><b><bdi>{faceOf(chat).displayName}</bdi></b><small>{last && (last.isRecalled ? "Recalled" : last.text || "Attachment")}</small></div>
              <Time at={chat.updatedAt} />
              {chat.unreadCount > 0 && <b className="badge">{chat.unreadCount}</b>}
            </Link>
          )}
        </Endless>
      </section>
    </>
  );
}
