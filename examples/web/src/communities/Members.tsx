import { useApolloClient } from "@apollo/client/react";
import { use } from "react";

import { graphql } from "../generated";
import type { CommunityCardFragment, CommunityRole } from "../generated/graphql";
import { useList } from "../kith/useList";
import { useOnChange } from "../kith/useOnChange";
import { Unread, useMe } from "../kith/viewer";
import { PersonRow } from "../people/Person";
import { Action } from "../ui/Action";
import { Endless } from "../ui/Endless";
import { Menu } from "../ui/Menu";
import { moderates } from "./Communities";

const CommunityMembers = graphql(`
  query CommunityMembers($id: ID!, $from: String) {
    community(id: $id) { id members(after: $from) { edges { cursor role node { ...Person } } pageInfo { ...More } } }
  }
`);

const SetRole = graphql(`mutation SetRole($id: ID!, $userId: ID!, $role: CommunityRole!) { setCommunityRole(id: $id, userId: $userId, role: $role) { ...CommunityCard } }`);
const Remove = graphql(`mutation Remove($id: ID!, $userId: ID!) { changed: removeFromCommunity(id: $id, userId: $userId) { ...CommunityCard } }`);
const Ban = graphql(`mutation Ban($id: ID!, $userId: ID!) { changed: removeFromCommunity(id: $id, userId: $userId, ban: true) { ...CommunityCard } }`);
const Approve = graphql(`mutation Approve($id: ID!, $userId: ID!) { changed: approveJoinRequest(id: $id, userId: $userId) { ...CommunityCard } }`);
const Unban = graphql(`mutation Unban($id: ID!, $userId: ID!) { changed: unbanFromCommunity(id: $id, userId: $userId) { ...CommunityCard } }`);

const roleNames: Record<CommunityRole, string> = { OWNER: "Owner", MODERATOR: "Moderator", MEMBER: "" };

export function Members({ community }: { community: CommunityCardFragment }) {
  const { id } = community;
  const me = useMe();
  const client = useApolloClient();
  const members = useList(CommunityMembers, { id }, (data) => data.community?.members);
  const roleOf = (userId: string) => members.data?.community?.members?.edges.find(({ node }) => node?.id === userId)?.role ?? "MEMBER";
  const isOwner = community.viewerRole === "OWNER";

  function actionsOn(userId: string, name: string, role: CommunityRole) {
    const setRole = (role: CommunityRole) => () => client.mutate({ mutation: SetRole, variables: { id, userId, role } }).then(members.refresh);
    const run = (mutation: typeof Remove) => () => client.mutate({ mutation, variables: { id, userId } }).then(members.refresh);
    return (
      <Menu label={`More about ${name}`}>
        {isOwner && (role === "MEMBER" ? <Action run={setRole("MODERATOR")}>Make moderator</Action> : <Action run={setRole("MEMBER")}>Make member</Action>)}
        {isOwner && <Action ask={`Hand the community over to ${name}? You stay a moderator.`} run={setRole("OWNER")}>Make owner</Action>}
        <Action ask={`Remove ${name}?`} run={run(Remove)}>Remove</Action>
        <Action ask={`Ban ${name}? They can then neither read nor join.`} run={run(Ban)}>Ban</Action>
      </Menu>
    );
  }

  return (
    <section className="card list">
      <Endless list={members} empty="No members to show.">
        {(person) => {
          const role = roleOf(person.id);
          const mayManage = person.id !== me.id && (isOwner || (moderates(community) && role === "MEMBER"));
          return (
            <PersonRow person={person}>
              {roleNames[role] && <span className="tag">{roleNames[role]}</span>}
              {mayManage && actionsOn(person.id, person.displayName, role)}
            </PersonRow>
          );
        }}
      </Endless>
    </section>
  );
}

const lists = {
  requests: {
    query: graphql(`query JoinRequests($id: ID!, $from: String) { community(id: $id) { id list: joinRequests(after: $from) { ...PersonList } } }`),
    actions: { Approve, Decline: Remove },
  },
  invited: {
    query: graphql(`query InvitedUsers($id: ID!, $from: String) { community(id: $id) { id list: invitedUsers(after: $from) { ...PersonList } } }`),
    actions: { Withdraw: Remove },
  },
  banned: {
    query: graphql(`query BannedUsers($id: ID!, $from: String) { community(id: $id) { id list: bannedUsers(after: $from) { ...PersonList } } }`),
    actions: { Unban },
  },
};

/** One of the lists of people who are no members. Only moderators see them. */
export function Waiting({ id, name }: { id: string; name: keyof typeof lists }) {
  const { query, actions } = lists[name];
  const client = useApolloClient();
  const people = useList(query, { id }, (data) => data.community?.list);
  // A new request, and one that is withdrawn, both change the count of notifications.
  useOnChange(use(Unread).notifications, people.refresh);
  return (
    <section className="card list">
      <Endless list={people} empty="Nobody is here.">
        {(person) => (
          <PersonRow person={person}>
            {Object.entries<typeof Remove>(actions).map(([label, mutation]) => (
              <Action key={label} run={() => client.mutate({ mutation, variables: { id, userId: person.id } }).then(people.refresh)}>{label}</Action>
            ))}
          </PersonRow>
        )}
      </Endless>
    </section>
  );
}
