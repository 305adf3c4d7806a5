import { useApolloClient } from "@apollo/client/react";
import { useState } from "react";
import { Link } from "react-router";

import { graphql } from "../generated";
import type { PersonFragment } from "../generated/graphql";
import { count } from "../ui/count";
import { Form, type Values } from "../ui/Form";
import { Heading } from "../ui/Heading";
import { PersonRow } from "./Person";

const MatchContacts = graphql(`query MatchContacts($phones: [String!]!) { matchContacts(phones: $phones) { ...Person } }`);

export function Contacts() {
  const client = useApolloClient();
  const [people, setPeople] = useState<PersonFragment[]>([]);
  // Each number counts against a daily limit, so this is asked once, and never refreshed as `useData` would.
  async function find({ numbers = "" }: Values) {
    const phones = [...new Set(numbers.split(/[\n,;]/).map((phone) => phone.trim()).filter(Boolean))];
    const { data } = await client.query({ query: MatchContacts, variables: { phones }, fetchPolicy: "no-cache" });
    const found = new Map(data?.matchContacts?.flatMap((person) => (person ? [[person.id, person]] : [])));
    setPeople([...found.values()]);
    return `Found ${count(found.size, "account")} for ${count(phones.length, "number")}.`;
  }
  return (
    <>
      <Heading>Find by phone</Heading>
      <Form submit="Find" run={find}>
        <label>Phone numbers<textarea name="numbers" required placeholder="+1 202 555 0143" /></label>
        <small>One on each line, with its country code. The numbers are not stored, and only people who allow it are found.</small>
      </Form>
      {people.length > 0 && (
        <section className="card list">
          {people.map((person) => <PersonRow key={person.id} person={person}><Link className="button" to={`/u/${person.handle}/befriend`}>Add friend</Link></PersonRow>)}
        </section>
      )}
    </>
  );
}
