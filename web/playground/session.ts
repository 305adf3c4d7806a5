import type { ExecutionResult } from "graphql";

import { post } from "./http";

/**
 * Whom the page acts as: first the token that it was served with, and then
 * whoever last registered or logged in on it. Nothing is stored, so two windows
 * can be two users.
 */
export class Session {
  constructor(
    private readonly endpoint: URL,
    private token: string,
    private readonly onChange: (handle: string | undefined) => void,
  ) {}

  /** Adds the token, unless a tab names its own. */
  sign(headers: Headers): Headers {
    if (this.token && !headers.has("Authorization")) {
      headers.set("Authorization", `Bearer ${this.token}`);
    }
    return headers;
  }

  /** Takes note of a mutation, which may have begun or ended a login. */
  async observe(result: ExecutionResult): Promise<void> {
    for (const field of Object.values(result.data ?? {})) {
      this.token = (field as { token?: string } | null)?.token ?? this.token;
    }
    await this.refresh();
  }

  /** Asks whose the token is, and drops a dead one. */
  async refresh(): Promise<void> {
    const asked = this.token;
    // A server that cannot answer leaves things as they are.
    const result = await post(this.endpoint, { query: "{ viewer { user { handle } } }" }, this.sign(new Headers())).catch(() => undefined);
    if (!result || asked !== this.token || result.errors?.some((error) => error.extensions.code !== "UNAUTHENTICATED")) {
      return;
    }
    const handle = (result.data?.viewer as { user: { handle: string } } | null | undefined)?.user.handle;
    if (!handle) {
      this.token = "";
    }
    this.onChange(handle);
  }
}
