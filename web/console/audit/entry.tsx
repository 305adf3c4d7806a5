import type { AuditEntryFragment } from "../api/generated";
import { href } from "../route";
import { Badge, UserText } from "../ui/Text";

/** Kith may add actions, so the words come from the name: post.removed is "post removed". */
export function Deed({ entry: { action, detail } }: { entry: AuditEntryFragment }) {
  return <><b className="noun">{action.replaceAll(".", " ")}</b> {detail && <small><UserText>{detail}</UserText></small>}</>;
}

export function Official({ entry: { by, byKind } }: { entry: AuditEntryFragment }) {
  return <><a href={href("audit", { by })}><bdi>{by}</bdi></a>{byKind === "KEY" && <> <Badge>Key</Badge></>}</>;
}
