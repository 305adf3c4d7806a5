import { useApolloClient, useMutation } from "@apollo/client/react";
import { useRef, useState } from "react";
import { useNavigate, useParams } from "react-router";

import { graphql } from "../generated";
import type { CommunityAccess, CommunityCardFragment, CommunityPosting } from "../generated/graphql";
import { forget } from "../kith/forget";
import { useIdempotencyKey } from "../kith/idempotency";
import { imageTypes, upload } from "../kith/upload";
import { useData } from "../kith/useData";
import { Action } from "../ui/Action";
import { Field, Form, Options, type Values } from "../ui/Form";
import { Heading, useGoBack } from "../ui/Heading";
import { Placeholder } from "../ui/States";
import { OneCommunity } from "./CommunityPage";

const CreateCommunity = graphql(`mutation CreateCommunity($input: CreateCommunityInput!) { community: createCommunity(input: $input) { ...CommunityCard } }`);
const UpdateCommunity = graphql(`mutation UpdateCommunity($input: UpdateCommunityInput!) { updateCommunity(input: $input) { ...CommunityCard } }`);
const DeleteCommunity = graphql(`mutation DeleteCommunity($id: ID!) { deleteCommunity(id: $id) }`);

const narrowAccesses = { CLOSED: "Closed: anyone can find it, only members read it", SECRET: "Secret: only members and the invited can find it" };
const accesses = { ...narrowAccesses, OPEN: "Open: anyone can read it and join" };
const postings = { MEMBERS: "All members", MODERATORS: "Only moderators" };

/** Returns a function that turns the form into a mutation's input. It uploads a picture once, so that a second try has the same input. */
function useInput() {
  const client = useApolloClient();
  const uploaded = useRef<{ picture: File; id: string }>(null);
  return async ({ name = "", description, access, posting }: Values, form: HTMLFormElement) => {
    const picture = form.querySelector<HTMLInputElement>("[type=file]")?.files?.[0];
    if (picture && uploaded.current?.picture !== picture) {
      uploaded.current = { picture, id: await upload(client, picture) };
    }
    return { name, description: description || null, access: access as CommunityAccess, posting: posting as CommunityPosting, avatarId: picture && uploaded.current?.id };
  };
}

function Fields({ community }: { community?: CommunityCardFragment }) {
  return (
    <>
      <Field label="Name" name="name" required dir="auto" defaultValue={community?.name} />
      <label>Description<textarea name="description" dir="auto" defaultValue={community?.description ?? ""} /></label>
      <label>Access<select name="access" defaultValue={community?.access}><Options labels={!community || community.access === "OPEN" ? accesses : narrowAccesses} /></select></label>
      <small>A closed or secret community can never become open.</small>
      <label>Who may post<select name="posting" defaultValue={community?.posting}><Options labels={postings} /></select></label>
      <Field label="Picture" type="file" accept={imageTypes} />
    </>
  );
}

export function NewCommunity() {
  const navigate = useNavigate();
  const [create] = useMutation(CreateCommunity);
  const [inputOf, keyFor] = [useInput(), useIdempotencyKey()];
  async function save(values: Values, form: HTMLFormElement) {
    const input = await inputOf(values, form);
    const { data } = await create({ variables: { input: { ...input, idempotencyKey: keyFor(input) } } });
    await navigate(`/communities/${data?.community?.id}`, { replace: true });
  }
  return <><Heading>New community</Heading><Form submit="Create" run={save}><Fields /></Form></>;
}

export function CommunitySettings() {
  const request = useData(OneCommunity, { id: useParams().id! });
  const community = request.data?.community;
  return (
    <>
      <Heading>Community settings</Heading>
      {community?.viewerRole === "OWNER" ? <Editor community={community} /> : <Placeholder request={request}>Only its owner can change a community.</Placeholder>}
    </>
  );
}

function Editor({ community }: { community: CommunityCardFragment }) {
  const { id } = community;
  const client = useApolloClient();
  const navigate = useNavigate();
  const [goBack, inputOf] = [useGoBack(), useInput()];
  // An access that the user has not touched is not sent. It could undo a narrower one that was set on another device.
  const [shownAccess] = useState(community.access);
  async function save(values: Values, form: HTMLFormElement) {
    const { access, ...input } = await inputOf(values, form);
    await client.mutate({ mutation: UpdateCommunity, variables: { input: { id, ...input, ...(access !== shownAccess && { access }) } } });
    goBack();
  }
  async function remove() {
    await client.mutate({ mutation: DeleteCommunity, variables: { id } });
    await navigate("/communities", { replace: true });
    forget(client.cache, "Community", id);
  }
  return (
    <>
      <Form submit="Save" run={save}><Fields community={community} /></Form>
      <div className="buttons"><Action ask="Delete this community with all its posts? This cannot be undone." run={remove}>Delete community</Action></div>
    </>
  );
}
