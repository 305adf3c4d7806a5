import { useMutation } from "@apollo/client/react";
import { Link, useNavigate, useParams } from "react-router";

import { graphql } from "../generated";
import { useIdempotencyKey } from "../kith/idempotency";
import { useData } from "../kith/useData";
import { useList } from "../kith/useList";
import { useMe } from "../kith/viewer";
import { Action } from "../ui/Action";
import { Endless } from "../ui/Endless";
import { Field, Form, type Values } from "../ui/Form";
import { Heading, useGoBack } from "../ui/Heading";
import { Placeholder } from "../ui/States";
import { Circle } from "./Circle";
import { PersonRow } from "./Person";

export const MyLists = graphql(`query MyLists { viewer { id audienceLists { id name } } }`);
const ListMembers = graphql(`
  query ListMembers($id: ID!, $from: String) { node(id: $id) { id ... on AudienceList { name members(after: $from) { ...PersonList } } } }
`);
const CreateList = graphql(`mutation CreateList($name: String!, $key: String) { list: createAudienceList(name: $name, userIds: [], idempotencyKey: $key) { id } }`);
const UpdateList = graphql(`
  mutation UpdateList($id: ID!, $name: String, $add: [ID!], $remove: [ID!]) { updateAudienceList(id: $id, name: $name, add: $add, remove: $remove) { id name } }
`);
const DeleteList = graphql(`mutation DeleteList($id: ID!) { deleteAudienceList(id: $id) }`);

export function AudienceLists() {
  const request = useData(MyLists, {});
  const lists = request.data?.viewer?.audienceLists;
  const navigate = useNavigate();
  const [create] = useMutation(CreateList, { onCompleted: ({ list }) => list && void navigate(`/lists/${list.id}`) });
  const keyFor = useIdempotencyKey();
  return (
    <>
      <Heading>Audience lists</Heading>
      <Form submit="Create" run={async ({ name = "" }: Values) => void (await create({ variables: { name, key: keyFor({ name }) } }))}>
        <Field label="Name of a new list" name="name" required dir="auto" />
      </Form>
      <section className="card list">
        {lists?.length ? (
          lists.map(({ id, name }) => <Link key={id} className="row" to={`/lists/${id}`}><bdi>{name}</bdi></Link>)
        ) : (
          <Placeholder request={request}>A list lets you post to the same friends again. Nobody learns that they are on it.</Placeholder>
        )}
      </section>
    </>
  );
}

export function AudienceListPage() {
  const id = useParams().id!;
  const me = useMe();
  const members = useList(ListMembers, { id }, ({ node }) => (node && "members" in node ? node.members : null));
  const [update] = useMutation(UpdateList, { onCompleted: members.refresh });
  const [remove] = useMutation(DeleteList, { variables: { id }, onCompleted: useGoBack() });
  const list = members.data?.node;
  if (!list || !("name" in list)) {
    return <><Heading>Audience list</Heading><Placeholder request={members}>There is no such list.</Placeholder></>;
  }
  const isMember = (userId: string) => members.page?.edges.some(({ node }) => node?.id === userId);
  return (
    <>
      <Heading>Audience list</Heading>
      <Form submit="Rename" run={({ name }) => update({ variables: { id, name } }).then(() => "Saved.")}>
        <Field label="Name" name="name" required dir="auto" defaultValue={list.name} />
        <small>A post keeps the people who were on the list when it was written.</small>
      </Form>
      <section className="card list">
        <Endless list={members} empty="Nobody is on this list yet. Add friends below.">
          {(person) => <PersonRow person={person}><Action run={() => update({ variables: { id, remove: [person.id] } })}>Remove</Action></PersonRow>}
        </Endless>
      </section>
      <Circle userId={me.id} name="friends">
        {(friend) => <PersonRow person={friend}>{!isMember(friend.id) && <Action run={() => update({ variables: { id, add: [friend.id] } })}>Add</Action>}</PersonRow>}
      </Circle>
      <div className="buttons"><Action ask="Delete this list? Posts keep their audience." run={() => remove()}>Delete list</Action></div>
    </>
  );
}
