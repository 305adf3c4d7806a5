import { type ReactNode, useState } from "react";

import { graphql } from "../generated";
import { useList } from "../kith/useList";
import { Endless } from "../ui/Endless";
import type { ListedPerson } from "./Person";
import { useUserChanges } from "./relations";

const lists = {
  followers: graphql(`
    query Followers($id: ID!, $search: String, $from: String) {
      user(id: $id) { id list: followers(search: $search, after: $from) { ...PersonList } }
    }
  `),
  following: graphql(`
    query Following($id: ID!, $search: String, $from: String) {
      user(id: $id) { id list: following(search: $search, after: $from) { ...PersonList } }
    }
  `),
  friends: graphql(`
    query Friends($id: ID!, $search: String, $from: String) {
      user(id: $id) { id list: friends(search: $search, after: $from) { ...PersonList } }
    }
  `),
};

export type ListName = keyof typeof lists;

interface Props {
  userId: string;
  name: ListName;
  children: (person: ListedPerson) => ReactNode;
}

/** One of a user's lists. The server does the searching, so it covers pages that are not loaded. */
export function Circle({ userId, name, children }: Props) {
  const [search, setSearch] = useState("");
  const people = useList(lists[name], { id: userId, search: search.trim() || null }, (data) => data.user?.list);
  useUserChanges(userId, people.refresh);
  const label = `Search ${name}`;
  return (
    <section className="card list">
      <input type="search" aria-label={label} placeholder={label} maxLength={50} value={search} onChange={(event) => setSearch(event.target.value)}
        onKeyDown={(event) => event.key === "Enter" && event.preventDefault()} />
      <Endless list={people} empty={search ? "Nobody has that name." : "Nobody to show."}>{children}</Endless>
    </section>
  );
}
