// The server has the page at one path only, so the screen and its filters are in the fragment: #/accounts?search=ada
import { useSyncExternalStore } from "react";

export type Params = Record<string, string | undefined>;

export function href(screen: string, params: Params = {}): string {
  const query = new URLSearchParams(Object.entries(params).flatMap(([name, value]) => (value ? [[name, value]] : []))).toString();
  return `#/${screen}${query && `?${query}`}`;
}

function parse(fragment: string): { screen: string; params: Params } {
  const [, screen = "", query] = /^#\/([^?]*)\??(.*)$/.exec(fragment) ?? [];
  return { screen, params: Object.fromEntries(new URLSearchParams(query)) };
}

/** Changes some parameters of the present screen. "replace" leaves no step for the Back button. */
export function setParams(changes: Params, how: "push" | "replace" = "push"): void {
  const { screen, params } = parse(location.hash);
  history[`${how}State`](null, "", href(screen, { ...params, ...changes }));
  dispatchEvent(new Event("hashchange"));
}

function subscribe(onChange: () => void): () => void {
  addEventListener("hashchange", onChange);
  return () => removeEventListener("hashchange", onChange);
}

export const useRoute = () => parse(useSyncExternalStore(subscribe, () => location.hash));
