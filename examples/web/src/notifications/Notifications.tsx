import { useMutation, useQuery } from "@apollo/client/react";
import { useEffect } from "react";
import { Link } from "react-router";

import { graphql } from "../generated";
import type { NoticeFragment, NotificationKind } from "../generated/graphql";
import { useLive } from "../kith/useLive";
import { Avatar } from "../people/Person";
import { Endless } from "../ui/Endless";
import { Time } from "../ui/Time";
import { report } from "../ui/Toast";
import { UnreadNotifications } from "./Bell";

graphql(`fragment Notice on Notification { id kind isRead createdAt actor { ...Person } post { id text } comment { id text } }`);

const NotificationPage = graphql(`
  query NotificationPage($after: String) {
    viewer { id notifications(after: $after) { edges { cursor node { ...Notice } } pageInfo { ...More } } }
  }
`);

const NotificationAdded = graphql(`
  subscription NotificationAdded($after: String) { edge: notificationAdded(after: $after) { cursor node { ...Notice } } }
`);

const MarkSeen = graphql(`mutation MarkSeen($upTo: String!) { markNotificationsRead(upTo: $upTo) { id } }`);

const deeds: Record<NotificationKind, string> = {
  POST_LIKED: "likes your post",
  POST_COMMENTED: "commented on your post",
  POST_REPOSTED: "reposted your post",
  MENTIONED: "mentioned you",
  COMMENT_LIKED: "likes your comment",
  COMMENT_REPLIED: "answered your comment",
  FOLLOWED: "follows you",
  FOLLOW_REQUESTED: "asked to follow you",
  FOLLOW_ACCEPTED: "accepted your request",
};

export function Notifications() {
  const request = useQuery(NotificationPage, { fetchPolicy: "network-only" });
  const list = request.data?.viewer?.notifications;
  const newest = list?.edges[0]?.cursor;

  useLive(NotificationAdded, {
    skip: !list,
    // Kith replays all that came after this cursor, so only an empty list has to be fetched again.
    variables: { after: newest },
    catchUp: () => newest ?? request.refetch(),
    onEvent: ({ edge }) =>
      request.updateQuery((_, { complete, previousData }) => {
        const viewer = complete ? previousData.viewer : null;
        if (viewer?.notifications && !viewer.notifications.edges.some(({ node }) => node?.id === edge.node?.id)) {
          return { viewer: { ...viewer, notifications: { ...viewer.notifications, edges: [edge, ...viewer.notifications.edges] } } };
        }
      }),
  });

  const [markSeen] = useMutation(MarkSeen, { refetchQueries: [UnreadNotifications] });
  useEffect(() => {
    if (newest) {
      markSeen({ variables: { upTo: newest } }).catch(report);
    }
  }, [newest, markSeen]);

  return (
    <>
      <h1>Notifications</h1>
      <section className="card list">
        <Endless request={request} list={list} empty="Likes, comments and new followers will show up here.">
          {(notice) => <Notice key={notice.id} notice={notice} />}
        </Endless>
      </section>
    </>
  );
}

function Notice({ notice: { kind, isRead, createdAt, actor, post, comment } }: { notice: NoticeFragment }) {
  return (
    <Link className={isRead ? "row" : "row unread"} to={post ? `/posts/${post.id}` : `/u/${actor.handle}`}>
      <Avatar of={actor} />
      <div><b><bdi>{actor.displayName}</bdi></b> {deeds[kind]}<small>{(comment ?? post)?.text}</small></div>
      <Time at={createdAt} />
    </Link>
  );
}
