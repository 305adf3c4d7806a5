import { useMutation } from "@apollo/client/react";
import { useState } from "react";

import { graphql } from "../generated";
import { useIdempotencyKey } from "../kith/idempotency";
import { useList } from "../kith/useList";
import { Action } from "../ui/Action";
import { count } from "../ui/count";
import { Endless } from "../ui/Endless";
import { Field, Form, type Values } from "../ui/Form";
import { Heading } from "../ui/Heading";

const LinkPage = graphql(`
  query LinkPage($from: String) {
    viewer { id shortLinks(after: $from) { edges { cursor node { id shortUrl targetUrl clickCount } } pageInfo { ...More } } }
  }
`);
const CreateLink = graphql(`mutation CreateLink($url: URL!, $key: String) { createShortLink(url: $url, idempotencyKey: $key) { id } }`);
const DeleteLink = graphql(`mutation DeleteLink($id: ID!) { deleteShortLink(id: $id) }`);

export function Links() {
  const links = useList(LinkPage, {}, (data) => data.viewer?.shortLinks);
  const [create] = useMutation(CreateLink, { onCompleted: links.refreshTop });
  const [remove] = useMutation(DeleteLink, { onCompleted: links.refresh });
  const keyFor = useIdempotencyKey();
  const [made, setMade] = useState(0);
  async function shorten({ url = "" }: Values, form: HTMLFormElement) {
    await create({ variables: { url, key: keyFor({ url, made }) } });
    setMade(made + 1);
    form.reset();
  }
  return (
    <>
      <Heading>Short links</Heading>
      <Form submit="Shorten" run={shorten}><Field label="Address" name="url" type="url" required placeholder="https://" /></Form>
      <section className="card list">
        <Endless list={links} empty="No links yet.">
          {({ id, shortUrl, targetUrl, clickCount }) => (
            <div className="row">
              <div><a href={shortUrl} target="_blank" rel="noreferrer">{shortUrl}</a><small>{count(clickCount, "click")} · {targetUrl}</small></div>
              <Action ask="Delete this link? It will stop working." run={() => remove({ variables: { id } })}>Delete</Action>
            </div>
          )}
        </Endless>
      </section>
    </>
  );
}
