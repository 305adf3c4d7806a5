import { useApolloClient } from "@apollo/client/react";
import { useNavigate } from "react-router";

import { graphql } from "../generated";
import { imageTypes, upload } from "../kith/upload";
import { useData } from "../kith/useData";
import { Field, Form, type Values } from "../ui/Form";
import { Heading } from "../ui/Heading";
import { Placeholder } from "../ui/States";

graphql(`fragment OwnProfile on User { ...Person bio area }`);

const MyProfile = graphql(`query MyProfile { viewer { id user { ...OwnProfile } } }`);
const UpdateProfile = graphql(`mutation UpdateProfile($input: UpdateProfileInput!) { user: updateProfile(input: $input) { ...OwnProfile } }`);

export function EditProfile() {
  const client = useApolloClient();
  const navigate = useNavigate();
  const request = useData(MyProfile, {});
  const me = request.data?.viewer?.user;

  async function save({ handle, displayName, bio, area, removeAvatar }: Values, form: HTMLFormElement) {
    const picture = form.querySelector<HTMLInputElement>("[type=file]")?.files?.[0];
    // Kith keeps a field that is left out, and clears one that is null.
    const avatarId = picture ? await upload(client, picture) : removeAvatar ? null : undefined;
    const input = { handle, displayName: displayName || null, bio: bio || null, area: area || null, avatarId };
    const { data } = await client.mutate({ mutation: UpdateProfile, variables: { input } });
    await navigate(`/u/${data?.user?.handle}`, { replace: true });
  }

  return (
    <>
      <Heading>Edit profile</Heading>
      {me ? (
        <Form submit="Save" run={save}>
          <Field label="Name" name="displayName" defaultValue={me.displayName} />
          <Field label="Handle" name="handle" required autoCapitalize="none" defaultValue={me.handle} />
          <label>Bio<textarea name="bio" defaultValue={me.bio ?? ""} /></label>
          <Field label="Where you live" name="area" defaultValue={me.area ?? ""} />
          <Field label="New picture" type="file" accept={imageTypes} />
          {me.avatarUrl && <Field label="Remove my picture" name="removeAvatar" type="checkbox" />}
        </Form>
      ) : (
        <Placeholder request={request} />
      )}
    </>
  );
}
