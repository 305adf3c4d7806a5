import { useMutation } from "@apollo/client/react";
import { useParams } from "react-router";

import { graphql } from "../generated";
import { useData } from "../kith/useData";
import { Field, Form } from "../ui/Form";
import { Heading, useGoBack } from "../ui/Heading";
import { Placeholder } from "../ui/States";
import { PersonRow } from "./Person";
import { ProfileOf } from "./Profile";

const RequestFriend = graphql(`mutation RequestFriend($id: ID!, $text: String) { user: requestFriend(userId: $id, greeting: $text) { ...Standing } }`);
const SetRemark = graphql(`mutation SetRemark($id: ID!, $text: String) { user: setRemark(userId: $id, remark: $text) { ...Standing } }`);

const forms = {
  request: { title: "Add friend", label: "Greeting", hint: "Optional. Only they will read it.", submit: "Send request", mutation: RequestFriend },
  remark: { title: "Remark", label: "Your name for them", hint: "Only you see it. Leave it empty to remove it.", submit: "Save", mutation: SetRemark },
};

/** Asks for one line of text about a user: a friend request's greeting, or a remark. */
export function Friendship({ name }: { name: keyof typeof forms }) {
  const { title, label, hint, submit, mutation } = forms[name];
  const request = useData(ProfileOf, { handle: useParams().handle! });
  const user = request.data?.user;
  const [send] = useMutation(mutation, { onCompleted: useGoBack() });
  return (
    <>
      <Heading>{title}</Heading>
      {user ? (
        <Form submit={submit} run={async ({ text }) => void (await send({ variables: { id: user.id, text: text?.trim() || null } }))}>
          <PersonRow person={user} />
          <Field label={label} name="text" dir="auto" defaultValue={(name === "remark" && user.relationship?.remark) || ""} />
          <small>{hint}</small>
        </Form>
      ) : (
        <Placeholder request={request}>There is no such account.</Placeholder>
      )}
    </>
  );
}
