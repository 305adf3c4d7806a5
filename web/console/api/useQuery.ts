import { useEffect, useState } from "react";

import { useApi } from "./context";
import type { Answer, Operation } from "./request";

export type Query<Data> = Answer<Data> & { isLoading: boolean };

/** Reads a query. A refresh keeps the last data until it has newer; data for other variables is never returned. */
export function useQuery<Data, Variables>(operation: Operation<Data, Variables>, variables: NoInfer<Variables>): Query<Data> {
  const api = useApi();
  const key = JSON.stringify([operation.name, variables]);
  const [last, setLast] = useState<{ key: string; api: unknown; answer: Answer<Data> }>();

  useEffect(() => {
    let isWanted = true;
    void api.query(operation, variables).then(({ data, failures }) => {
      if (isWanted) {
        setLast((was) => ({ key, api, answer: { failures, data: data ?? (was?.key === key ? was.answer.data : undefined) } }));
      }
    });
    return () => void (isWanted = false);
  }, [api, key]);

  return last?.key === key ? { ...last.answer, isLoading: last.api !== api } : { failures: [], isLoading: true };
}
