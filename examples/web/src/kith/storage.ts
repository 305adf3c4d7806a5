import { useSyncExternalStore } from "react";
import { fromEvent, merge, Subject } from "rxjs";

// All that this browser keeps of an account has this prefix, and all its tabs share it.
const prefix = "kith:";

const written = new Subject<void>();
// A page in the back/forward cache hears of no change, so it looks again when it is shown.
const changed = merge(written, fromEvent(window, "storage"), fromEvent(window, "pageshow"));

function subscribe(listener: () => void): () => void {
  const listening = changed.subscribe(listener);
  return () => listening.unsubscribe();
}

const namesIn = (folder: string) => Object.keys(localStorage).filter((name) => name.startsWith(prefix + folder)).sort();
const textOf = (name: string) => localStorage.getItem(prefix + name);
const textOfFolder = (folder: string) => `[${namesIn(folder).map((name) => localStorage.getItem(name) ?? "null").join()}]`;
const parse = <Value>(text: string | null) => JSON.parse(text ?? "null") as Value | null;
const parseFolder = <Value>(text: string) => (JSON.parse(text) as (Value | null)[]).filter((value) => value !== null);

export const storedToken = () => textOf("token");

export const useToken = () => useSyncExternalStore(subscribe, storedToken);

/** Signs every tab in or out, and forgets all that the account before had stored. */
export function switchAccount(token: string | null): void {
  namesIn("").forEach((name) => localStorage.removeItem(name));
  if (token) {
    localStorage.setItem(`${prefix}token`, token);
  }
  written.next();
}

/** One account's part of the storage. Work that outlives the account finds it empty, and cannot write to it. */
export function useStorage() {
  const token = useToken();
  function write(name: string, value: object | null) {
    if (token !== storedToken()) {
      return;
    }
    if (value) {
      localStorage.setItem(prefix + name, JSON.stringify(value));
    } else {
      localStorage.removeItem(prefix + name);
    }
    written.next();
  }
  return {
    write,
    update: <Value extends object>(name: string, change: (value: Value | null) => Value | null) => write(name, change(parse(textOf(name)))),
    list: <Value>(folder: string) => (token === storedToken() ? parseFolder<Value>(textOfFolder(folder)) : []),
  };
}

/** State that outlasts its screen and a reload. A change is given the value as it is by then. */
export function useStored<Value extends object>(name: string) {
  const storage = useStorage();
  const value = parse<Value>(useSyncExternalStore(subscribe, () => textOf(name)));
  return [value, (change: (value: Value | null) => Value | null) => storage.update(name, change)] as const;
}

/** The values whose names start alike, in the order of their names. */
export const useStoredFolder = <Value>(folder: string) => parseFolder<Value>(useSyncExternalStore(subscribe, () => textOfFolder(folder)));
