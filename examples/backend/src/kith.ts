/** A GraphQL error, as Kith sends it. */
export interface KithError {
  message: string;
  path?: (string | number)[];
  extensions: { code: string };
}

export interface Answer<Data> {
  data: Data;
  errors: KithError[];
}

/** Errors that say nothing about the request, which may succeed later. */
const passingCodes = ["UNAVAILABLE", "RATE_LIMITED", "INTERNAL"];

/** Calls Kith with a key. */
export class Kith {
  constructor(
    private readonly endpoint: string,
    private readonly key: string,
  ) {}

  /**
   * Sends an operation, for a runner if one is named. It throws if the request should be sent again later, and
   * returns any other errors.
   */
  async send<Data>(query: string, variables: object, runnerId?: string): Promise<Answer<Data>> {
    const response = await fetch(this.endpoint, {
      method: "POST",
      headers: {
        "Content-Type": "application/json",
        Authorization: `Bearer ${this.key}`,
        ...(runnerId && { "Kith-Act-As": `external:${encodeURIComponent(runnerId)}` }),
      },
      body: JSON.stringify({ query, variables }),
      signal: AbortSignal.timeout(30_000),
    });
    const { data, errors = [] } = (await response.json()) as Partial<Answer<Data>>;
    const passing = errors.find((error) => passingCodes.includes(error.extensions.code));
    if (passing || !data) throw new Error(`Kith answered: ${(passing ?? errors[0])?.message}`);
    return { data, errors };
  }
}
