import { useMutation } from "@apollo/client/react";
import { useState } from "react";
import { useNavigate, useParams } from "react-router";

import { graphql } from "../generated";
import type { ChatFragment } from "../generated/graphql";
import { forget } from "../kith/forget";
import { useIdempotencyKey } from "../kith/idempotency";
import { useData } from "../kith/useData";
import { useList } from "../kith/useList";
import { useLive } from "../kith/useLive";
import { useMe } from "../kith/viewer";
import { FriendPicker } from "../people/FriendPicker";
import { PersonRow } from "../people/Person";
import { Action } from "../ui/Action";
import { Endless } from "../ui/Endless";
import { Field, Form, type Values } from "../ui/Form";
import { Heading } from "../ui/Heading";
import { Placeholder } from "../ui/States";
import { OneChat } from "./Thread";

const MemberPage = graphql(`
  query MemberPage($id: ID!, $from: String) {
    conversation(id: $id) { id members(after: $from) { edges { cursor node { ...Person } } pageInfo { ...More } } }
  }
`);

const GroupChanged = graphql(`subscription GroupChanged { conversationChanged { conversationId } }`);
const CreateGroup = graphql(`mutation CreateGroup($input: CreateGroupInput!) { group: createGroup(input: $input) { id } }`);
const RenameGroup = graphql(`mutation RenameGroup($id: ID!, $title: String!) { renameGroup(conversationId: $id, title: $title) { ...Chat } }`);
const AddMembers = graphql(`mutation AddMembers($id: ID!, $userIds: [ID!]!) { addGroupMembers(conversationId: $id, userIds: $userIds) { ...Chat } }`);
const RemoveMember = graphql(`mutation RemoveMember($id: ID!, $userId: ID!) { removeGroupMember(conversationId: $id, userId: $userId) { ...Chat } }`);
const LeaveGroup = graphql(`mutation LeaveGroup($id: ID!) { leaveGroup(conversationId: $id) }`);

export function NewGroup() {
  const navigate = useNavigate();
  const [memberIds, setMemberIds] = useState<string[]>([]);
  const [create] = useMutation(CreateGroup);
  const keyFor = useIdempotencyKey();
  async function submit({ title = "" }: Values) {
    const { data } = await create({ variables: { input: { title, memberIds, idempotencyKey: keyFor({ title, memberIds }) } } });
    await navigate(`/chats/${data?.group?.id}`, { replace: true });
  }
  return (
    <>
      <Heading>New group</Heading>
      <Form submit="Create group" run={submit}>
        <Field label="Title" name="title" required />
        <FriendPicker label="Members" ids={memberIds} onChange={setMemberIds} />
      </Form>
    </>
  );
}

export function Group() {
  const request = useData(OneChat, { id: useParams().id! });
  const group = request.data?.conversation;
  return (
    <>
      <Heading>{group?.title ?? "Group"}</Heading>
      {group?.kind === "GROUP" ? <Management group={group} /> : <Placeholder request={request}>This chat is not available.</Placeholder>}
    </>
  );
}

function Management({ group: { id, title, owner } }: { group: ChatFragment }) {
  const navigate = useNavigate();
  const isOwner = owner?.id === useMe().id;
  const members = useList(MemberPage, { id }, (data) => data.conversation?.members);
  useLive(GroupChanged, { onEvent: (data) => data.conversationChanged.conversationId === id && members.refresh(), catchUp: members.refresh });

  const [userIds, setUserIds] = useState<string[]>([]);
  const [add] = useMutation(AddMembers, { variables: { id, userIds }, onCompleted: members.refresh });
  const [remove] = useMutation(RemoveMember, { onCompleted: members.refresh });
  const [rename] = useMutation(RenameGroup);
  const [leave] = useMutation(LeaveGroup, { variables: { id }, update: (cache) => forget(cache, "Conversation", id) });

  return (
    <>
      <div className="buttons">
        <Action ask="Leave this group? You will no longer be able to read it." run={() => leave().then(() => navigate("/chats"))}>Leave group</Action>
      </div>
      {isOwner && (
        <Form submit="Rename" run={({ title = "" }) => rename({ variables: { id, title } }).then(() => "Renamed.")}>
          <Field label="Title" name="title" required defaultValue={title ?? ""} />
        </Form>
      )}
      <Form submit="Add to group" run={() => add().then(() => setUserIds([]))}><FriendPicker label="Add" ids={userIds} onChange={setUserIds} /></Form>
      <section className="card list" aria-label="Members">
        <Endless list={members} empty="Nobody is here.">
          {(member) => (
            <PersonRow person={member}>
              {member.id === owner?.id ? <span className="tag">Owner</span> : isOwner && (
                <Action ask={`Remove @${member.handle} from the group?`} run={() => remove({ variables: { id, userId: member.id } })}>Remove</Action>
              )}
            </PersonRow>
          )}
        </Endless>
      </section>
    </>
  );
}
