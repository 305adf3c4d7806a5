import type { FetcherParams } from "@graphiql/toolkit";
import type { ExecutionResult } from "graphql";

export async function post(endpoint: URL, params: FetcherParams, headers: Headers): Promise<ExecutionResult> {
  headers.set("Content-Type", "application/json");
  headers.set("Accept", "application/graphql-response+json, application/json");
  const response = await fetch(endpoint, { method: "POST", headers, body: JSON.stringify(params) });
  if (!response.headers.get("Content-Type")?.includes("json")) {
    throw new Error(`HTTP ${response.status}: ${await response.text()}`);
  }
  return (await response.json()) as ExecutionResult;
}
