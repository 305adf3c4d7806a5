import { type FieldPolicy, InMemoryCache, type Reference } from "@apollo/client";
import { relayStylePagination } from "@apollo/client/utilities";

/** Pages of messages come from both ends and may overlap. `seq` gives each message its one place. */
const messagesBySeq: FieldPolicy<{ edges: { node: Reference | null }[] } | null> = {
  keyArgs: false,
  merge(existing, incoming, { readField }) {
    const edges = [...(existing?.edges ?? []), ...(incoming?.edges ?? [])];
    const bySeq = new Map(edges.flatMap((edge) => (edge.node ? [[readField<number>("seq", edge.node) ?? 0, edge] as const] : [])));
    return { ...incoming, edges: [...bySeq].sort(([a], [b]) => a - b).map(([, edge]) => edge) };
  },
};

export const cache = new InMemoryCache({
  typePolicies: {
    Query: { fields: { feed: relayStylePagination(["scope"]), searchUsers: relayStylePagination(["query"]) } },
    Viewer: {
      fields: { notifications: relayStylePagination(), favorites: relayStylePagination(), conversations: relayStylePagination() },
    },
    User: {
      fields: {
        posts: relayStylePagination(),
        followers: relayStylePagination(["search"]),
        following: relayStylePagination(["search"]),
        friends: relayStylePagination(["search"]),
      },
    },
    Topic: { fields: { posts: relayStylePagination() } },
    Post: { fields: { comments: relayStylePagination() } },
    Conversation: { fields: { messages: messagesBySeq } },
  },
});
