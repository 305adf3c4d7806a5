/** One of operations.graphql. `types` is never set: it only carries the types of the result and the variables. */
export interface Operation<Data, Variables> {
  name: string;
  text: string;
  types?: (variables: Variables) => Data;
}

/** Why a request or one of its fields failed, in words for the admin. `code` is Kith's, if Kith answered. */
export class Failure extends Error {
  constructor(message: string, readonly code?: string, readonly path: (string | number)[] = []) {
    super(message);
  }
}

export const toFailure = (error: unknown) => (error instanceof Failure ? error : new Failure(`The console failed: ${String(error)}`));

/** An answer can have both data and failures, because a field that fails is null and leaves the others alone. */
export interface Answer<Data> {
  data?: Data | null;
  failures: Failure[];
}

interface GraphQLError {
  message: string;
  path?: (string | number)[];
  extensions?: { code?: string; retryAfterSeconds?: number; requestId?: string };
}

/** Kith gives up on a request after 15 seconds, so a longer silence comes from the network. */
const timeoutSeconds = 20;

/** Never rejects. */
export async function request<Data, Variables>(token: string | null, operation: Operation<Data, Variables>, variables: Variables): Promise<Answer<Data>> {
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(), timeoutSeconds * 1000);
  try {
    const response = await fetch("/graphql", {
      method: "POST",
      headers: { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) },
      body: JSON.stringify({ operationName: operation.name, query: operation.text, variables }),
      signal: timeout.signal,
    });
    const { data, errors = [] } = (await response.json()) as { data?: Data | null; errors?: GraphQLError[] };
    if (!data && errors.length === 0) {
      return { failures: [new Failure(`The server answered with status ${response.status} and no data. Try again.`)] };
    }
    return { data, failures: errors.map(explain) };
  } catch {
    const cause = timeout.signal.aborted ? `Kith did not answer within ${timeoutSeconds} seconds.` : "Kith cannot be reached.";
    return { failures: [new Failure(`${cause} Check your connection and try again.`)] };
  } finally {
    clearTimeout(timer);
  }
}

function explain({ message, path, extensions: { code, retryAfterSeconds, requestId } = {} }: GraphQLError): Failure {
  if (code === "RATE_LIMITED" && retryAfterSeconds) {
    return new Failure(`That was too often. Try again in ${retryAfterSeconds} s.`, code, path);
  }
  return new Failure(code === "INTERNAL" && requestId ? `The server failed. Its log has the cause, under ${requestId}.` : message, code, path);
}

/** Returns the data of an answer in which nothing failed, and otherwise throws its first failure. */
export function dataOf<Data>({ data, failures: [failure] }: Answer<Data>): Data {
  if (failure || !data) {
    throw failure ?? new Failure("Kith sent no data.");
  }
  return data;
}
