/** "1 follower", "2 followers". An amount comes as a string, since it may be larger than a number can hold. */
export const count = (n: number | string, noun: string) => `${BigInt(n).toLocaleString()} ${noun}${BigInt(n) === 1n ? "" : "s"}`;
