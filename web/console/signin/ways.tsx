import { useState } from "react";

import { LogInOperation, LogInWithCodeOperation, RequestCodeOperation } from "../api/generated";
import { dataOf, Failure, request } from "../api/request";
import { Field, Form, type Values } from "../ui/Form";
import type { Credential } from "./session";

interface Props {
  enter: (credential: Credential) => Promise<void>;
}

const ownLogin = ({ login }: { login: { token: string } | null }): Credential => ({ token: login?.token ?? "", isOwnLogin: true });

export function ByPassword({ enter }: Props) {
  const logIn = async ({ identifier = "", password = "" }: Values) => enter(ownLogin(dataOf(await request(null, LogInOperation, { identifier, password }))));
  return (
    <Form submit="Sign in" run={logIn}>
      <Field label="Handle or phone" name="identifier" required autoComplete="username" autoCapitalize="none" />
      <Field label="Password" name="password" type="password" required autoComplete="current-password" />
    </Form>
  );
}

export function ByCode({ enter }: Props) {
  const [{ phone, isSent }, setStep] = useState({ phone: "", isSent: false });
  async function sendCode({ phone = "" }: Values) {
    dataOf(await request(null, RequestCodeOperation, { phone }));
    setStep({ phone, isSent: true });
  }
  const logIn = async ({ code = "" }: Values) => enter(ownLogin(dataOf(await request(null, LogInWithCodeOperation, { phone, code: code.trim() }))));

  if (!isSent) {
    return (
      <Form key="phone" submit="Send code" run={sendCode}>
        <Field label="Phone" name="phone" type="tel" required autoComplete="tel" defaultValue={phone} hint="With + and the country code." />
      </Form>
    );
  }
  return (
    <Form key="code" submit="Sign in" run={logIn} cancel={{ label: "Back", run: () => setStep({ phone, isSent: false }) }}>
      <Field label="Code" name="code" required autoFocus inputMode="numeric" autoComplete="one-time-code" hint={`Sent to ${phone}. It works for five minutes.`} />
    </Form>
  );
}

export function ByToken({ enter }: Props) {
  function tryToken({ token: pasted = "" }: Values) {
    // `kith token` prints the handle before the token.
    const token = pasted.trim().split(/\s+/).at(-1) ?? "";
    // fetch refuses some characters in a header, and that would look like a cut connection.
    if (!/^[!-~]+$/.test(token)) {
      throw new Failure("That is not a token. Copy it again, without anything around it.");
    }
    return enter({ token, isOwnLogin: false });
  }
  return (
    <Form submit="Sign in" run={tryToken}>
      <Field label="Token" name="token" type="password" required hint={<>From <code>kith token HANDLE</code>, or a JWT from your identity provider.</>} />
    </Form>
  );
}
