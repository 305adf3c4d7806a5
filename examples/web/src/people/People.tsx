import { useQuery } from "@apollo/client/react";
import { useState } from "react";

import { graphql } from "../generated";
import { Endless } from "../ui/Endless";
import { Placeholder } from "../ui/States";
import { PersonRow } from "./Person";

const SearchPeople = graphql(`
  query SearchPeople($query: String!, $after: String) { searchUsers(query: $query, after: $after) { ...PersonList } }
`);

const SuggestedPeople = graphql(`query SuggestedPeople { suggestedUsers { ...Person } }`);

export function People() {
  const [text, setText] = useState("");
  const query = text.trim();
  return (
    <>
      <h1>People</h1>
      <input type="search" placeholder="Search everyone" maxLength={50} value={text} onChange={(event) => setText(event.target.value)} />
      <section className="card list">{query ? <Matches query={query} /> : <Suggestions />}</section>
    </>
  );
}

function Matches({ query }: { query: string }) {
  const request = useQuery(SearchPeople, { variables: { query }, fetchPolicy: "cache-and-network" });
  return (
    <Endless request={request} list={request.data?.searchUsers} empty="Nobody has that name.">
      {(person) => <PersonRow key={person.id} person={person} />}
    </Endless>
  );
}

function Suggestions() {
  const request = useQuery(SuggestedPeople, { fetchPolicy: "cache-and-network" });
  const people = request.data?.suggestedUsers;
  if (!people?.length) {
    return <Placeholder request={request}>Search for someone you know. Friends of your friends will show up here.</Placeholder>;
  }
  return people.map((person) => <PersonRow key={person.id} person={person} />);
}
