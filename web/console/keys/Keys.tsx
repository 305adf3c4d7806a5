import { type Api, useApi } from "../api/context";
import { KeysOperation, RevokeKeyOperation } from "../api/generated";
import { useQuery } from "../api/useQuery";
import { type Question, useAsk } from "../ui/Dialog";
import { ReasonField } from "../ui/Form";
import { ScreenHeader } from "../ui/Screen";
import { Empty, QueryState } from "../ui/States";
import { Table } from "../ui/Table";
import { Badge, Time } from "../ui/Text";

export function Keys() {
  const [api, ask] = [useApi(), useAsk()];
  const query = useQuery(KeysOperation, {});
  const keys = query.data?.admin?.keys;
  return (
    <>
      <ScreenHeader title="Keys" />
      <p className="quiet">Keys let your backend call Kith. Make one on the server with <code>kith key create NAME --scope …</code></p>
      <div className="card">
        <QueryState query={query} />
        {keys?.length === 0 && <Empty>No keys yet.</Empty>}
        {keys && keys.length > 0 && (
          <Table
            label="Keys"
            rows={keys}
            columns={{
              Name: ({ name }) => <b><bdi>{name}</bdi></b>,
              Scopes: ({ scopes }) => <span className="buttons">{scopes.map((scope) => <Badge key={scope}>{scope}</Badge>)}</span>,
              Created: ({ createdAt }) => <Time at={createdAt} />,
              "Last used": ({ lastUsedAt }) => (lastUsedAt ? <Time at={lastUsedAt} /> : <span className="quiet">Never</span>),
            }}
            action={({ name }) => <button className="small risky" onClick={() => ask(revoke(api, name))}>Revoke</button>}
          />
        )}
      </div>
    </>
  );
}

const revoke = (api: Api, name: string): Question => ({
  title: <>Revoke the key <bdi>{name}</bdi>?</>,
  body: <><p>Whatever uses it stops working at once, on every server. This cannot be undone.</p><ReasonField /></>,
  confirm: "Revoke",
  isDangerous: true,
  async run({ reason }) {
    await api.mutate(RevokeKeyOperation, { name, reason });
    return <>Revoked the key <bdi>{name}</bdi>.</>;
  },
});
