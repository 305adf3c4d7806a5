import { LogOutOperation, MeOperation } from "../api/generated";
import { dataOf, Failure, request, toFailure } from "../api/request";

export interface Credential {
  token: string;
  /** Whether the console made this login. It never ends any other, because that token may be in use elsewhere. */
  isOwnLogin: boolean;
}

/** An admin who is signed in. */
export interface Session extends Credential {
  id: string;
  handle: string;
}

const storageKey = "kith-console:login";

const stored = () => JSON.parse(sessionStorage.getItem(storageKey) ?? "null") as Credential | null;

/** Checks that the token is an admin's, and keeps it for as long as the tab is open. Throws a Failure. */
export async function signIn(credential: Credential): Promise<Session> {
  try {
    const session = await identify(credential);
    sessionStorage.setItem(storageKey, JSON.stringify(credential));
    return session;
  } catch (error) {
    await endLogin(credential);
    throw error;
  }
}

/** Signs in with the tab's token, or else with the page's. Throws a Failure if Kith could not say whether they are good. */
export async function resume(pageToken: string): Promise<{ session?: Session; message?: string }> {
  let message: string | undefined;
  for (const credential of [stored(), { token: pageToken, isOwnLogin: false }]) {
    if (!credential?.token) {
      continue;
    }
    try {
      return { session: await identify(credential) };
    } catch (error) {
      const failure = toFailure(error);
      if (failure.code !== "UNAUTHENTICATED" && failure.code !== "FORBIDDEN") {
        throw failure;
      }
      forget(credential);
      void endLogin(credential);
      message = failure.code === "FORBIDDEN" ? failure.message : "Your login has ended. Sign in again.";
    }
  }
  return { message };
}

async function identify(credential: Credential): Promise<Session> {
  const { viewer } = dataOf(await request(credential.token, MeOperation, {}));
  if (!viewer) {
    throw new Failure("This token belongs to no user. The console needs an admin's.", "FORBIDDEN");
  }
  if (!viewer.isAdmin) {
    const { handle } = viewer.user;
    throw new Failure(`@${handle} is not an admin. To make them one, run this on the server: kith admin grant ${handle}`, "FORBIDDEN");
  }
  return { ...credential, ...viewer.user };
}

export function forget({ token }: Credential): void {
  if (stored()?.token === token) {
    sessionStorage.removeItem(storageKey);
  }
}

/** Ends a login that the console made. Returns false if that login may still work. */
export async function endLogin({ token, isOwnLogin }: Credential): Promise<boolean> {
  return !isOwnLogin || (await request(token, LogOutOperation, {})).failures.every(({ code }) => code === "UNAUTHENTICATED");
}
