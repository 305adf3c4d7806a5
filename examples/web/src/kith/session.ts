const key = "kith-token";

export const token = localStorage.getItem(key);

/** Loads the page anew, so that no cached object and no socket outlives its account. */
export function switchAccount(next: string | null): void {
  if (next) {
    localStorage.setItem(key, next);
  } else {
    localStorage.removeItem(key);
  }
  location.assign("/");
}
