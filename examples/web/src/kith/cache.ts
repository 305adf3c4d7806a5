import { type FieldPolicy, InMemoryCache, type Reference } from "@apollo/client";

import { joinedPages } from "./pages";

/** Messages come in pages from both ends, as events, and as answers. `seq` gives each its one place. */
const messagesBySeq: FieldPolicy<{ nodes: (Reference | null)[] } | null> = {
  keyArgs: false,
  merge(existing, incoming, { readField }) {
    const messages = [...(existing?.nodes ?? []), ...(incoming?.nodes ?? [])].filter((message) => message !== null);
    const bySeq = new Map(messages.map((message) => [readField<number>("seq", message) ?? 0, message]));
    return { ...incoming, nodes: [...bySeq].sort(([a], [b]) => a - b).map(([, message]) => message) };
  },
};

// An answer can arrive after a newer event. These values move only one way, so it cannot undo them.
const rising: FieldPolicy<number | null> = { merge: (was, now) => (now === null ? null : Math.max(was ?? now, now)) };
const falling: FieldPolicy<number> = { merge: (was, now) => Math.min(was ?? now, now) };
const final: FieldPolicy<unknown> = { merge: (was, now) => was || now };

const paged = (...names: string[]) => Object.fromEntries(names.map((name) => [name, joinedPages()]));
const replaced = (...names: string[]) => Object.fromEntries(names.map((name) => [name, { merge: false }]));

export const createCache = () => new InMemoryCache({
  typePolicies: {
    Query: {
      fields: {
        ...paged("recommendedFeed"),
        feed: joinedPages(["scope"]),
        searchUsers: joinedPages(["query"]),
        searchPosts: joinedPages(["query", "authorId", "communityId"]),
        searchCommunities: joinedPages(["query"]),
        // A post that any list has loaded opens at once.
        post: (known: unknown, { args, toReference }) => (known === undefined ? toReference({ __typename: "Post", id: args?.id as string }) : known),
      },
    },
    Viewer: {
      fields: {
        ...paged("notificationGroups", "favorites", "conversations", "deletedPosts", "shortLinks", "notices", "communities", "communityInvitations"),
        ...paged("messageRequests", "friendRequests", "followRequests", "blockedUsers", "mutedUsers", "hiddenFromUsers"),
        ...replaced("devices", "audienceLists", "notificationPreferences"),
      },
    },
    User: {
      fields: {
        ...paged("posts"), ...replaced("pinnedPosts"),
        followers: joinedPages(["search"]), following: joinedPages(["search"]), friends: joinedPages(["search"]),
      },
    },
    NotificationGroup: { fields: replaced("actors") },
    AudienceList: { fields: paged("members") },
    Community: { fields: { ...paged("posts", "members", "joinRequests", "invitedUsers", "bannedUsers"), ...replaced("pinnedPosts") } },
    Topic: { fields: paged("posts") },
    Post: { fields: { ...paged("comments", "likers"), ...replaced("entities", "media", "reactions", "poll") } },
    Comment: { fields: { ...paged("replies"), ...replaced("entities", "reactions") } },
    Conversation: {
      fields: { ...paged("members"), messages: messagesBySeq, viewerReadSeq: rising, peerReadSeq: rising, peerDeliveredSeq: rising },
    },
    Message: { fields: { isRecalled: final, media: { merge: false }, reactions: { merge: false } } },
    RedPacket: { fields: { ...paged("claims"), remainingCount: falling, viewerAmount: final } },
    Wallet: { fields: paged("entries") },
  },
});
