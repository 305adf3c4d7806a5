import type { ApolloClient } from "@apollo/client";

import { graphql } from "../generated";
import { Refusal } from "./errors";

const StartUpload = graphql(`
  mutation StartUpload($contentType: String!, $size: Int!) { startUpload(contentType: $contentType, size: $size) { id url } }
`);

const FinishUpload = graphql(`
  mutation FinishUpload($ticketId: ID!) { finishUpload(ticketId: $ticketId) { ...Photo } }
`);

export const imageTypes = "image/jpeg,image/png,image/gif,image/webp";

const longestUploadMs = 10 * 60_000;

/** Sends a file by ticket, which needs no multipart link, and returns its id. */
export async function upload(client: ApolloClient, file: File): Promise<string> {
  if (!imageTypes.split(",").includes(file.type)) {
    throw new Refusal(`${file.name} is not a JPEG, PNG, GIF or WebP image.`);
  }
  const started = await client.mutate({ mutation: StartUpload, variables: { contentType: file.type, size: file.size } });
  const ticket = started.data?.startUpload;
  if (ticket && (await fetch(ticket.url, { method: "PUT", body: file, signal: AbortSignal.timeout(longestUploadMs) })).ok) {
    const { data } = await client.mutate({ mutation: FinishUpload, variables: { ticketId: ticket.id } });
    if (data?.finishUpload) {
      return data.finishUpload.id;
    }
  }
  throw new Refusal(`${file.name} could not be uploaded.`);
}
