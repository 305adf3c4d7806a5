import type { ApolloClient } from "@apollo/client";
import { useApolloClient } from "@apollo/client/react";
import { useEffect, useState } from "react";
import { catchError, EMPTY, switchMap, timer } from "rxjs";

import { graphql } from "../generated";
import type { PersonFragment } from "../generated/graphql";
import { typingPauseMs } from "../search/useSearchText";
import { type Span, wordCharacter } from "../search/words";

const CompleteMention = graphql(`query CompleteMention($query: String!) { searchUsers(query: $query, first: 5) { nodes { ...Person } } }`);
const CompleteTopic = graphql(`query CompleteTopic($query: String!) { searchTopics(query: $query, first: 5) { id name } }`);

export interface Completion {
  /** With its @ or #. */
  text: string;
  person?: PersonFragment;
}

// A sign within a word or after a slash is part of an address.
const nameBeforeCaret = new RegExp(String.raw`(?<!${wordCharacter}|/)(?:[@＠][\p{L}\p{M}\p{N}_.-]+|[#＃][\p{L}\p{M}\p{N}_]+)$`, "u");
// In a script without spaces, what follows the caret is the rest of the sentence, and must stay.
const restOfName = new RegExp(`^${wordCharacter}*`, "u");

/** The mention or hashtag that the caret is in. `typed` is its part before the caret. */
export function nameAt(text: string, caret: number): (Span & { typed: string }) | undefined {
  const typed = nameBeforeCaret.exec(text.slice(0, caret))?.[0];
  return typed ? { typed, start: caret - typed.length, end: caret + restOfName.exec(text.slice(caret))![0].length } : undefined;
}

async function lookUp(client: ApolloClient, typed: string): Promise<Completion[]> {
  // In the cache, these five would take the place of the search screen's longer list.
  const options = { variables: { query: typed.slice(1) }, fetchPolicy: "no-cache" } as const;
  if (/^[@＠]/.test(typed)) {
    const { data } = await client.query({ query: CompleteMention, ...options });
    return data?.searchUsers?.nodes.flatMap((person) => (person ? { text: `@${person.handle}`, person } : [])) ?? [];
  }
  const { data } = await client.query({ query: CompleteTopic, ...options });
  return data?.searchTopics?.map(({ name }) => ({ text: `#${name}` })) ?? [];
}

/** The completions of exactly what is typed, and never of an earlier text. If Kith does not answer there are none, and the user types on. */
export function useCompletions(typed: string | undefined): Completion[] {
  const client = useApolloClient();
  const [found, setFound] = useState<{ typed: string; completions: Completion[] }>();
  useEffect(() => {
    if (typed) {
      const asking = timer(typingPauseMs)
        .pipe(switchMap(() => lookUp(client, typed)), catchError(() => EMPTY))
        .subscribe((completions) => setFound({ typed, completions }));
      return () => asking.unsubscribe();
    }
  }, [client, typed]);
  return found && found.typed === typed ? found.completions : [];
}
