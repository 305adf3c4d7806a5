import { useMutation } from "@apollo/client/react";
import { useState } from "react";

import { graphql } from "../generated";
import { switchAccount } from "../kith/storage";
import { Field, Form, type Values } from "../ui/Form";

const LogIn = graphql(`
  mutation LogIn($handle: String!, $password: String!) { login: logIn(identifier: $handle, password: $password) { token } }
`);

const Register = graphql(`
  mutation Register($handle: String!, $password: String!) { login: register(input: { handle: $handle, password: $password }) { token } }
`);

export function SignIn() {
  const [isNew, setIsNew] = useState(false);
  const [enter] = useMutation(isNew ? Register : LogIn);
  async function signIn({ handle = "", password = "" }: Values) {
    const { data } = await enter({ variables: { handle: handle.trim(), password } });
    switchAccount(data?.login?.token ?? null);
  }
  return (
    <main className="card sign-in">
      <h1 className="brand">kith</h1>
      <p className="quiet">Your people, and only as many as you choose.</p>
      <Form className="form" submit={isNew ? "Create account" : "Sign in"} run={signIn}>
        <Field label="Handle" name="handle" required autoCapitalize="none" autoComplete="username" />
        <Field label="Password" name="password" required type="password" autoComplete={isNew ? "new-password" : "current-password"} />
      </Form>
      <button className="plain" onClick={() => setIsNew(!isNew)}>{isNew ? "I have an account" : "I am new here"}</button>
      <small>In the demo, try <b>ada</b> or <b>grace</b> with the password <b>kith-demo</b>.</small>
    </main>
  );
}
