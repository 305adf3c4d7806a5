import { useMutation } from "@apollo/client/react";
import { useNavigate } from "react-router";

import { graphql } from "../generated";
import { switchAccount } from "../kith/storage";
import { Field, Form, type Values } from "../ui/Form";
import { Heading } from "../ui/Heading";
import { Export } from "./Settings";

const DeleteAccount = graphql(`mutation DeleteAccount($password: String) { deleteAccount(password: $password) }`);

export function Leave() {
  const navigate = useNavigate();
  const [deleteAccount] = useMutation(DeleteAccount);
  async function leave({ password }: Values) {
    if (confirm("Delete your account for good?")) {
      await deleteAccount({ variables: { password: password || null } });
      switchAccount(null);
      await navigate("/");
    }
  }
  return (
    <>
      <Heading>Delete account</Heading>
      <Form submit="Delete my account" run={leave}>
        <p>Your profile, posts, comments and messages are erased. This cannot be undone.</p>
        <Export />
        <Field label="Password" name="password" type="password" autoComplete="current-password" />
      </Form>
    </>
  );
}
