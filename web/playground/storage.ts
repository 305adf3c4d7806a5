import { StorageAPI } from "@graphiql/toolkit";

/**
 * Drops the headers that GraphiQL kept from an earlier visit, and leaves the
 * queries. A token from an earlier run would otherwise replace the page's own.
 */
export function forgetHeaders(): void {
  const storage = new StorageAPI();
  // An empty value removes its key.
  storage.set("headers", "");
  storage.set("tabState", withoutHeaders(storage.get("tabState")));
}

function withoutHeaders(tabState: string | null): string {
  try {
    return JSON.stringify(JSON.parse(tabState ?? ""), (key, value: unknown) => (key === "headers" ? null : value));
  } catch {
    return "";
  }
}
