import { createContext, use } from "react";

import type { PersonFragment, UnreadCounts } from "../generated/graphql";

export const Me = createContext<PersonFragment | null>(null);

/** The signed-in user. App renders nothing that asks before it knows. */
export const useMe = () => use(Me)!;

export const Unread = createContext<UnreadCounts>({ notifications: 0, messages: 0 });
