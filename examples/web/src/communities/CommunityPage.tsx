import { useApolloClient, useMutation } from "@apollo/client/react";
import { Link, useNavigate, useParams } from "react-router";

import { graphql } from "../generated";
import type { CommunityCardFragment } from "../generated/graphql";
import { useData } from "../kith/useData";
import { useLive } from "../kith/useLive";
import { Avatar } from "../people/Person";
import { Action } from "../ui/Action";
import { Menu } from "../ui/Menu";
import { Placeholder } from "../ui/States";
import { useTabs } from "../ui/useTabs";
import { factsOf, moderates } from "./Communities";
import { Members, Waiting } from "./Members";
import { Timeline } from "./Timeline";

export const OneCommunity = graphql(`query OneCommunity($id: ID!) { community(id: $id) { ...CommunityCard } }`);
const Join = graphql(`mutation Join($id: ID!) { joinCommunity(id: $id) { ...CommunityCard } }`);
const LeaveCommunity = graphql(`mutation LeaveCommunity($id: ID!) { leaveCommunity(id: $id) }`);
const MuteCommunity = graphql(`mutation MuteCommunity($id: ID!, $muted: Boolean!) { muteCommunity(id: $id, muted: $muted) { ...CommunityCard } }`);
const CommunityNews = graphql(`subscription CommunityNews { notificationAdded { cursor } }`);

export function CommunityPage() {
  const id = useParams().id!;
  const request = useData(OneCommunity, { id });
  // An approval or an invitation comes as a notification.
  useLive(CommunityNews, { onEvent: request.refresh, catchUp: request.refresh });
  const community = request.data?.community;
  if (!community) {
    return <Placeholder request={request}>There is no such community.</Placeholder>;
  }
  return (
    <>
      <header className="card profile">
        <Avatar of={{ displayName: community.name, avatarUrl: community.avatarUrl }} />
        <h1><bdi>{community.name}</bdi></h1>
        <small>{factsOf(community)}{community.viewerHasMuted && " · Muted"}</small>
        {community.description && <p className="text" dir="auto">{community.description}</p>}
        <div className="buttons"><Buttons community={community} /></div>
      </header>
      {community.viewerRole || community.access === "OPEN" ? (
        <Inside key={community.viewerRole} community={community} />
      ) : (
        <p className="state">Only members see what is posted here.</p>
      )}
    </>
  );
}

function Inside({ community }: { community: CommunityCardFragment }) {
  const forModerators = moderates(community) && { requests: "Requests", invited: "Invited", banned: "Banned" };
  const [tab, tabs] = useTabs({ posts: "Posts", members: "Members", ...forModerators });
  return (
    <>
      {tabs}
      {tab === "posts" ? <Timeline community={community} /> : tab === "members" ? <Members community={community} /> : <Waiting key={tab} id={community.id} name={tab} />}
    </>
  );
}

function Buttons({ community }: { community: CommunityCardFragment }) {
  const { id, access, viewerRole, viewerIsInvited, viewerHasRequested, viewerHasMuted } = community;
  const client = useApolloClient();
  const navigate = useNavigate();
  const [join] = useMutation(Join, { variables: { id } });
  const [mute] = useMutation(MuteCommunity, { variables: { id, muted: !viewerHasMuted } });
  async function leave() {
    await client.mutate({ mutation: LeaveCommunity, variables: { id } });
    const { data } = await client.query({ query: OneCommunity, variables: { id }, fetchPolicy: "network-only" });
    if (!data?.community) {
      await navigate("/communities", { replace: true });
    }
  }
  const leaving = viewerRole === "OWNER" ? "Leave? Another member becomes the owner. If there is none, the community is deleted." : "Leave this community?";
  return (
    <>
      {!viewerRole && !viewerHasRequested && (
        <Action className="primary" run={() => join()}>{viewerIsInvited ? "Accept invitation" : access === "OPEN" ? "Join" : "Ask to join"}</Action>
      )}
      {(viewerIsInvited || viewerHasRequested) && <Action run={leave}>{viewerIsInvited ? "Decline" : "Withdraw request"}</Action>}
      {(moderates(community) || (viewerRole && access === "OPEN")) && <Link className="button" to={`/communities/${id}/invite`}>Invite</Link>}
      <Menu label="More about this community">
        {viewerRole && <Action run={() => mute()}>{viewerHasMuted ? "Unmute" : "Mute"}</Action>}
        {viewerRole === "OWNER" ? <Link to={`/communities/${id}/settings`}>Settings</Link> : <Link to={`/report/${id}`}>Report</Link>}
        {viewerRole && <Action ask={leaving} run={leave}>Leave</Action>}
      </Menu>
    </>
  );
}
