import { useQuery } from "@apollo/client/react";
import { type ReactNode, useState } from "react";

import { graphql } from "../generated";
import type { PersonFragment } from "../generated/graphql";
import { Endless } from "../ui/Endless";

const lists = {
  followers: graphql(`
    query Followers($id: ID!, $search: String, $after: String) {
      user(id: $id) { id list: followers(search: $search, after: $after) { ...PersonList } }
    }
  `),
  following: graphql(`
    query Following($id: ID!, $search: String, $after: String) {
      user(id: $id) { id list: following(search: $search, after: $after) { ...PersonList } }
    }
  `),
  friends: graphql(`
    query Friends($id: ID!, $search: String, $after: String) {
      user(id: $id) { id list: friends(search: $search, after: $after) { ...PersonList } }
    }
  `),
};

export type ListName = keyof typeof lists;

interface Props {
  userId: string;
  name: ListName;
  children: (person: PersonFragment) => ReactNode;
}

/** One of a user's lists. The server does the searching, so it covers pages that are not loaded. */
export function Circle({ userId, name, children }: Props) {
  const [search, setSearch] = useState("");
  const request = useQuery(lists[name], { variables: { id: userId, search: search.trim() || null }, fetchPolicy: "cache-and-network" });
  return (
    <section className="card list">
      <input type="search" placeholder={`Search ${name}`} maxLength={50} value={search} onChange={(event) => setSearch(event.target.value)} />
      <Endless request={request} list={request.data?.user?.list} empty={search ? "Nobody has that name." : "Nobody to show."}>
        {children}
      </Endless>
    </section>
  );
}
