import { useApi } from "../api/context";
import { CommunitiesOperation } from "../api/generated";
import { useList } from "../api/useList";
import { Quote, removeContent } from "../reports/questions";
import { useRoute } from "../route";
import { useAsk } from "../ui/Dialog";
import { ScreenHeader } from "../ui/Screen";
import { SearchBox } from "../ui/SearchBox";
import { Paged } from "../ui/States";
import { Table } from "../ui/Table";
import { AccountLink, Badge, Time } from "../ui/Text";

const accessLabels = { OPEN: "Open", CLOSED: "Closed", SECRET: "Secret" };

export function Communities() {
  const [api, ask] = [useApi(), useAsk()];
  const search = useRoute().params.search?.trim() || undefined;
  const list = useList(CommunitiesOperation, { search }, ({ admin }) => admin?.communities);
  return (
    <>
      <ScreenHeader title="Communities" />
      <div className="filters"><SearchBox param="search" label="Search communities" placeholder="Name, external id or id" /></div>
      <div className="card">
        <Paged list={list} empty={search ? "No community matches. A secret one is found only by its id or external id." : "No communities yet."}>
          <Table
            label="Communities"
            rows={list.nodes}
            columns={{
              Name: ({ name, description }) => <><b><bdi>{name ?? "A secret community"}</bdi></b>{description && <bdi className="excerpt">{description}</bdi>}</>,
              Id: ({ id, externalId }) => <><code className="whole">{id}</code>{externalId && <bdi className="excerpt">{externalId}</bdi>}</>,
              Access: ({ access }) => <Badge>{accessLabels[access]}</Badge>,
              Members: ({ memberCount }) => memberCount.toLocaleString(),
              Owner: ({ owner, access }) => access !== "SECRET" && <AccountLink account={owner} />,
              Founded: ({ createdAt }) => <Time at={createdAt} />,
            }}
            action={({ id, name }) => (
              <button className="small risky" onClick={() => ask(removeContent(api, "Remove this community?", <Quote text={name ?? id} />, id))}>Remove</button>
            )}
          />
        </Paged>
      </div>
    </>
  );
}
