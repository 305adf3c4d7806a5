import { graphql } from "../generated";
import type { PhotoFragment } from "../generated/graphql";
import { client } from "./client";

const StartUpload = graphql(`
  mutation StartUpload($contentType: String!, $size: Int!) { startUpload(contentType: $contentType, size: $size) { id url } }
`);

const FinishUpload = graphql(`
  mutation FinishUpload($ticketId: ID!) { finishUpload(ticketId: $ticketId) { ...Photo } }
`);

/** Sends a file by ticket, which needs no multipart link. */
export async function upload(file: File): Promise<PhotoFragment> {
  const started = await client.mutate({ mutation: StartUpload, variables: { contentType: file.type, size: file.size } });
  const ticket = started.data?.startUpload;
  if (ticket && (await fetch(ticket.url, { method: "PUT", body: file })).ok) {
    const { data } = await client.mutate({ mutation: FinishUpload, variables: { ticketId: ticket.id } });
    if (data?.finishUpload) {
      return data.finishUpload;
    }
  }
  throw new Error(`${file.name} could not be uploaded.`);
}
