import { useMutation } from "@apollo/client/react";

import { graphql } from "../generated";
import type { BubbleFragment } from "../generated/graphql";
import { EmojiChoice, Reactions } from "../ui/Reactions";

// The counts come by `messageChanged`.
const ReactToMessage = graphql(`mutation ReactToMessage($id: ID!, $emoji: String) { reactToMessage(id: $id, emoji: $emoji) { id viewerReaction } }`);

function useReacting({ id, viewerReaction }: BubbleFragment) {
  const [react] = useMutation(ReactToMessage);
  return { own: viewerReaction, react: (emoji: string | null) => react({ variables: { id, emoji } }) };
}

export function MessageEmojiChoice({ message }: { message: BubbleFragment }) {
  return <EmojiChoice {...useReacting(message)} />;
}

export function MessageReactions({ message }: { message: BubbleFragment }) {
  const reacting = useReacting(message);
  const { own } = reacting;
  const counted = message.reactions ?? [];
  return <Reactions reactions={own && !counted.some(({ emoji }) => emoji === own) ? [...counted, { emoji: own, count: 1 }] : counted} {...reacting} />;
}
