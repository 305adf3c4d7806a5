import { useMutation } from "@apollo/client/react";
import { useState } from "react";
import { useParams } from "react-router";

import { graphql } from "../generated";
import { useMe } from "../kith/viewer";
import { Circle } from "../people/Circle";
import { Matches } from "../people/People";
import { type ListedPerson, PersonRow } from "../people/Person";
import { Action } from "../ui/Action";
import { Heading } from "../ui/Heading";

const SendInvitation = graphql(`mutation SendInvitation($id: ID!, $userId: ID!) { inviteToCommunity(id: $id, userId: $userId) { ...CommunityCard } }`);

export function Invite() {
  const me = useMe();
  const [text, setText] = useState("");
  const query = text.trim();
  const row = (person: ListedPerson) => <PersonRow person={person}>{person.id !== me.id && <InviteButton userId={person.id} />}</PersonRow>;
  return (
    <>
      <Heading>Invite</Heading>
      <input type="search" aria-label="Search everyone" placeholder="Search everyone" maxLength={50} onChange={({ target }) => setText(target.value)} />
      {query ? <section className="card list"><Matches query={query}>{row}</Matches></section> : <Circle userId={me.id} name="friends">{row}</Circle>}
    </>
  );
}

function InviteButton({ userId }: { userId: string }) {
  const [invite, { data }] = useMutation(SendInvitation, { variables: { id: useParams().id!, userId } });
  return data ? <span className="tag" role="status">Invited</span> : <Action run={() => invite()}>Invite</Action>;
}
