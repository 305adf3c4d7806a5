import { Link } from "react-router";

import { graphql } from "../generated";
import type { CommunityAccess, CommunityCardFragment } from "../generated/graphql";
import { useList } from "../kith/useList";
import { Avatar } from "../people/Person";
import { count } from "../ui/count";
import { Endless } from "../ui/Endless";

graphql(`
  fragment CommunityCard on Community {
    id name description avatarUrl access posting memberCount viewerRole viewerHasRequested viewerIsInvited viewerHasMuted
  }
`);
graphql(`fragment CommunityList on CommunityConnection { edges { cursor node { ...CommunityCard } } pageInfo { ...More } }`);

const Joined = graphql(`query Joined($from: String) { viewer { id communities(after: $from) { ...CommunityList } } }`);
const Invitations = graphql(`query Invitations($from: String) { viewer { id communityInvitations(after: $from) { ...CommunityList } } }`);

export const accessNames: Record<CommunityAccess, string> = { OPEN: "Open", CLOSED: "Closed", SECRET: "Secret" };

export const moderates = (community?: Pick<CommunityCardFragment, "viewerRole"> | null) => community?.viewerRole === "OWNER" || community?.viewerRole === "MODERATOR";

export const factsOf = ({ access, memberCount }: CommunityCardFragment) => `${accessNames[access]} · ${count(memberCount ?? 0, "member")}`;

export function Communities() {
  const joined = useList(Joined, {}, (data) => data.viewer?.communities);
  const invitations = useList(Invitations, {}, (data) => data.viewer?.communityInvitations);
  const row = (community: CommunityCardFragment) => <CommunityRow community={community} />;
  return (
    <>
      <header className="heading"><h1>Communities</h1><Link className="button" to="/communities/new">New</Link></header>
      {!!invitations.page?.edges.length && <section className="card list" aria-label="Invitations"><Endless list={invitations} empty="">{row}</Endless></section>}
      <section className="card list"><Endless list={joined} empty="Start a community, or ask a friend to invite you to theirs.">{row}</Endless></section>
    </>
  );
}

export function CommunityRow({ community }: { community: CommunityCardFragment }) {
  return (
    <Link className="row" to={`/communities/${community.id}`}>
      <Avatar of={{ displayName: community.name, avatarUrl: community.avatarUrl }} />
      <div><b><bdi>{community.name}</bdi></b><small>{factsOf(community)}</small></div>
      {community.viewerIsInvited && <span className="tag">Invited</span>}
    </Link>
  );
}
