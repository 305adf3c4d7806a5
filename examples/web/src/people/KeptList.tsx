import { graphql } from "../generated";
import { useList } from "../kith/useList";
import { useMe } from "../kith/viewer";
import { Action } from "../ui/Action";
import { Endless } from "../ui/Endless";
import { Heading } from "../ui/Heading";
import { PersonRow } from "./Person";
import { type RelationChange, useChangeRelation, useUserChanges } from "./relations";

const lists = {
  friendRequests: {
    title: "Friend requests",
    query: graphql(`
      query FriendRequests($from: String) {
        viewer { id list: friendRequests(after: $from) { ...PersonList edges { node { id relationship { id greeting } } } } }
      }
    `),
    actions: { Accept: "acceptFriend", Decline: "unfriend" },
  },
  requests: {
    title: "Follow requests",
    query: graphql(`query Requests($from: String) { viewer { id list: followRequests(after: $from) { ...PersonList } } }`),
    actions: { Accept: "accept", Decline: "removeFollower" },
  },
  blocked: {
    title: "Blocked",
    query: graphql(`query Blocked($from: String) { viewer { id list: blockedUsers(after: $from) { ...PersonList } } }`),
    actions: { Unblock: "unblock" },
  },
  muted: {
    title: "Muted",
    query: graphql(`query Muted($from: String) { viewer { id list: mutedUsers(after: $from) { ...PersonList } } }`),
    actions: { Unmute: "unmute" },
  },
  hidden: {
    title: "Posts hidden from",
    query: graphql(`query HiddenFrom($from: String) { viewer { id list: hiddenFromUsers(after: $from) { ...PersonList } } }`),
    actions: { "Show my posts": "unhide" },
  },
} as const;

/** One of the lists of people that only the viewer sees. */
export function KeptList({ name }: { name: keyof typeof lists }) {
  const { title, query, actions } = lists[name];
  const people = useList(query, {}, (data) => data.viewer?.list);
  useUserChanges(useMe().id, people.refresh);
  const changeRelation = useChangeRelation();
  return (
    <>
      <Heading>{title}</Heading>
      <section className="card list">
        <Endless list={people} empty="Nobody is here.">
          {(person) => (
            <PersonRow person={person}>
              {Object.entries<RelationChange>(actions).map(([label, change]) => (
                <Action key={change} run={() => changeRelation(change, person.id).then(people.refresh)}>{label}</Action>
              ))}
            </PersonRow>
          )}
        </Endless>
      </section>
    </>
  );
}
