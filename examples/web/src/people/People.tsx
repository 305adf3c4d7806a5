import type { ReactNode } from "react";
import { Link } from "react-router";

import { graphql } from "../generated";
import { useData } from "../kith/useData";
import { useList } from "../kith/useList";
import { Outcome } from "../search/Outcome";
import { useSearchText } from "../search/useSearchText";
import { Endless } from "../ui/Endless";
import { Placeholder } from "../ui/States";
import { type ListedPerson, PersonRow } from "./Person";

const SearchPeople = graphql(`
  query SearchPeople($query: String!, $from: String) { searchUsers(query: $query, after: $from) { ...PersonList } }
`);

const SuggestedPeople = graphql(`query SuggestedPeople { suggestedUsers { ...Person } }`);

export function People() {
  const [query, input] = useSearchText();
  return (
    <>
      <h1>People</h1>
      <div className="buttons"><Link className="button" to="/friend-requests">Friend requests</Link><Link className="button" to="/contacts">Find by phone</Link></div>
      <input {...input} aria-label="Search everyone" placeholder="Search everyone" maxLength={50} />
      <section className="card list">{query ? <Matches query={query}>{(person) => <PersonRow person={person} />}</Matches> : <Suggestions />}</section>
    </>
  );
}

export function Matches({ query, children }: { query: string; children: (person: ListedPerson) => ReactNode }) {
  const people = useList(SearchPeople, { query: query.replace(/^[@＠]/, "") }, (data) => data.searchUsers);
  return <Outcome of={people}><Endless list={people} empty="Nobody has that name.">{children}</Endless></Outcome>;
}

function Suggestions() {
  const request = useData(SuggestedPeople, {});
  const people = request.data?.suggestedUsers;
  if (!people?.length) {
    return <Placeholder request={request}>Search for someone you know. Friends of your friends will show up here.</Placeholder>;
  }
  return people.map((person) => <PersonRow key={person.id} person={person} />);
}
