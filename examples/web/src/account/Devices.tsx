import { useMutation } from "@apollo/client/react";

import { graphql } from "../generated";
import { useData } from "../kith/useData";
import { Action } from "../ui/Action";
import { Field, Form, type Values } from "../ui/Form";
import { Heading } from "../ui/Heading";
import { Placeholder } from "../ui/States";
import { Time } from "../ui/Time";

graphql(`fragment DeviceList on Viewer { id devices { id userAgent lastSeenAt isCurrent } }`);

const MyDevices = graphql(`query MyDevices { viewer { ...DeviceList } }`);
const EndLogin = graphql(`mutation EndLogin($id: ID!) { logOut(deviceId: $id) }`);
const ChangePassword = graphql(`
  mutation ChangePassword($current: String, $next: String!) { changePassword(currentPassword: $current, newPassword: $next) { ...DeviceList } }
`);

export function Devices() {
  const request = useData(MyDevices, {});
  const [endLogin] = useMutation(EndLogin, { onCompleted: request.refresh });
  const [changePassword] = useMutation(ChangePassword);
  async function save({ current, next = "" }: Values, form: HTMLFormElement) {
    await changePassword({ variables: { current: current || null, next } });
    form.reset();
    return "Changed. Your other devices are signed out.";
  }
  return (
    <>
      <Heading>Password and devices</Heading>
      <Form submit="Change password" run={save}>
        <Field label="Current password" name="current" type="password" autoComplete="current-password" />
        <Field label="New password" name="next" type="password" required autoComplete="new-password" />
      </Form>
      <section className="card list">
        {request.data?.viewer?.devices.map(({ id, userAgent, lastSeenAt, isCurrent }) => (
          <div key={id} className="row">
            <div>{userAgent || "Unknown device"}<small>Last seen <Time at={lastSeenAt} /></small></div>
            {isCurrent ? <span className="tag">This device</span> : <Action run={() => endLogin({ variables: { id } })}>Sign out</Action>}
          </div>
        )) ?? <Placeholder request={request} />}
      </section>
    </>
  );
}
