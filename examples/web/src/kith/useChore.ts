import { useCallback, useEffect, useEffectEvent, useState } from "react";
import { concatWith, defer, delay, EMPTY, ignoreElements, race, retry, Subject, throttle, timer } from "rxjs";

import { isTransient } from "./errors";

const backOff = (failures: number) => timer(Math.min(500 * 2 ** failures, 8000) * (0.5 + Math.random() / 2));

/**
 * For work that nobody waits for, such as reading a list again or sending a read mark. Returns a function that asks
 * for it. Runs never overlap, all that is asked during one makes just one more, and one that fails transiently is repeated.
 */
export function useChore(task: () => Promise<unknown>, restMs = 400): () => void {
  const [asked] = useState(() => new Subject<void>());
  const run = useEffectEvent(task);
  useEffect(() => {
    // Being asked again cuts the wait short, since the connection may be back.
    const awaitRetry = (error: unknown, failures: number) => (isTransient(error) ? race(backOff(failures), asked.pipe(delay(restMs))) : EMPTY);
    const runAndRest = () => defer(() => run()).pipe(retry({ delay: awaitRetry }), ignoreElements(), concatWith(timer(restMs)));
    const running = asked.pipe(throttle(runAndRest, { leading: true, trailing: true })).subscribe();
    return () => running.unsubscribe();
  }, [asked, restMs]);
  return useCallback(() => asked.next(), [asked]);
}
