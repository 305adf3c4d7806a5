import { useMutation } from "@apollo/client/react";
import { useState } from "react";

import { graphql } from "./generated";
import { switchAccount } from "./kith/session";
import { explain } from "./ui/States";

const LogIn = graphql(`
  mutation LogIn($handle: String!, $password: String!) { login: logIn(identifier: $handle, password: $password) { token } }
`);

const Register = graphql(`
  mutation Register($handle: String!, $password: String!) { login: register(input: { handle: $handle, password: $password }) { token } }
`);

export function SignIn() {
  const [isNew, setIsNew] = useState(false);
  const [handle, setHandle] = useState("");
  const [password, setPassword] = useState("");
  const [enter, { loading, error }] = useMutation(isNew ? Register : LogIn, {
    variables: { handle, password },
    onCompleted: ({ login }) => login && switchAccount(login.token),
  });
  return (
    <form className="card sign-in" onSubmit={(event) => { event.preventDefault(); void enter(); }}>
      <h1 className="brand">kith</h1>
      <p className="quiet">Your people, and only as many as you choose.</p>
      <label>Handle<input required autoCapitalize="none" autoComplete="username" value={handle} onChange={(event) => setHandle(event.target.value)} /></label>
      <label>Password<input required type="password" autoComplete={isNew ? "new-password" : "current-password"} value={password} onChange={(event) => setPassword(event.target.value)} /></label>
      {error && <p className="error" role="alert">{explain(error)}</p>}
      <button className="primary" disabled={loading}>{isNew ? "Create account" : "Sign in"}</button>
      <button type="button" className="plain" onClick={() => setIsNew(!isNew)}>{isNew ? "I have an account" : "I am new here"}</button>
      <small>In the demo, try <b>ada</b> or <b>grace</b> with the password <b>kith-demo</b>.</small>
    </form>
  );
}
