import { useMutation } from "@apollo/client/react";
import { useParams } from "react-router";

import { graphql } from "../generated";
import { Form, type Values } from "../ui/Form";
import { Heading } from "../ui/Heading";

const SendReport = graphql(`mutation SendReport($id: ID!, $reason: String!) { report(subjectId: $id, reason: $reason) }`);

/** Reports a user, a post, a comment, a message or a community. */
export function Report() {
  const id = useParams().id!;
  const [send, { data }] = useMutation(SendReport);
  const submit = async ({ reason = "" }: Values) => void (await send({ variables: { id, reason } }));
  return (
    <>
      <Heading>Report</Heading>
      {data?.report ? (
        <p className="card" role="status">Thank you. A moderator will look at it.</p>
      ) : (
        <Form submit="Send report" run={submit}><label>What is wrong?<textarea name="reason" required /></label></Form>
      )}
    </>
  );
}
