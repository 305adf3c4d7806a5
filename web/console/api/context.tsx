import { createContext, type ReactNode, useContext, useMemo, useReducer } from "react";

import type { Session } from "../signin/session";
import { type Answer, dataOf, type Operation, request } from "./request";

export interface Api {
  session: Session;
  query: <Data, Variables>(operation: Operation<Data, Variables>, variables: NoInfer<Variables>) => Promise<Answer<Data>>;
  /** Throws a Failure. Either way it refreshes the screen, because a mutation whose answer was lost may have run. */
  mutate: <Data, Variables>(operation: Operation<Data, Variables>, variables: NoInfer<Variables>) => Promise<Data>;
  /** Has every query and list on the screen read again. */
  refresh: () => void;
}

interface Props {
  session: Session;
  /** Called when Kith no longer takes the session as an admin's. */
  onRefused: (session: Session, message: string) => void;
  children: ReactNode;
}

const ApiContext = createContext<Api | null>(null);

/** Provides the API as one admin. The value is a new object after each refresh, which is what makes its readers run again. */
export function ApiProvider({ session, onRefused, children }: Props) {
  const [revision, refresh] = useReducer((count: number) => count + 1, 0);
  const api = useMemo<Api>(() => {
    const query: Api["query"] = async (operation, variables) => {
      const answer = await request(session.token, operation, variables);
      if (answer.failures.some(({ code }) => code === "UNAUTHENTICATED")) {
        onRefused(session, "Your login has ended. Sign in again.");
      } else if (answer.failures.some(({ code, path }) => code === "FORBIDDEN" && path.join() === "admin")) {
        onRefused(session, "You are no longer an admin.");
      }
      return answer;
    };
    return { session, query, refresh, mutate: (operation, variables) => query(operation, variables).then(dataOf).finally(refresh) };
  }, [session, onRefused, revision]);
  return <ApiContext.Provider value={api}>{children}</ApiContext.Provider>;
}

export const useApi = () => useContext(ApiContext)!;
