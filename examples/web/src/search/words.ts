// Kith does not say where a post matches, so this file finds the places by the server's rules (internal/base/text/search.go).

/** A part of a text, in UTF-16 code units, as an entity is. */
export interface Span {
  start: number;
  end: number;
}

/** A word, an emoji, or one character of a script without spaces. Its text is folded, and its span is in the original. */
interface Unit extends Span {
  text: string;
  /** Whether it goes on with the word of the unit before, as the s of "ann's" does. */
  continues: boolean;
}

const unspacedScripts = ["Han", "Hiragana", "Katakana", "Hangul", "Bopomofo", "Thai", "Lao", "Khmer", "Myanmar", "Tibetan", "Yi", "Tai_Le", "New_Tai_Lue", "Tai_Tham", "Tai_Viet"];
const unspaced = String.raw`(?=[\p{L}\p{M}\p{N}])[ー〆${unspacedScripts.map((name) => `\\p{sc=${name}}`).join("")}]`;

/** A pattern for one character of a word, in a script that has spaces between words. */
export const wordCharacter = String.raw`(?:(?!${unspaced})[\p{L}\p{M}\p{Nd}\p{Nl}\p{Pc}])`;

// These keep "3,000" whole, as UAX #29 does. Intl.Segmenter is no help: browsers change its rules for words.
const joiner = String.raw`(?:(?<=[\p{L}\p{M}])[‘·‧״](?=\p{L})|(?<=\p{Nd})[.,;'‘٬](?=\p{Nd}))`;
const symbol = String.raw`\p{RI}{2}|[\p{So}\p{No}]\p{M}*`;
const unitPattern = new RegExp(`${unspaced}|${wordCharacter}+(?:${joiner}${wordCharacter}+)*|${symbol}`, "gu");
const unspacedPattern = new RegExp(`^${unspaced}`, "u");

/** The unit between two characters of a script without spaces that do not touch. */
const gap = " ";

/** Unicode does not decompose these. */
const plainForms: Record<string, string> = { ł: "l", ø: "o", đ: "d", ħ: "h", ŧ: "t", "’": "'", ʼ: "'" };

const isUnspaced = (unit?: Unit) => !!unit && unspacedPattern.test(unit.text);

/** Drops a character's width, case and accents. Going through upper case turns ß into ss, and ς into σ. */
function fold(character: string): string {
  return character
    .replace(/[\uff00-\uffef]/g, (form) => form.normalize("NFKC"))
    .normalize("NFD").toLowerCase().toUpperCase().toLowerCase()
    .replace(/./gu, (each) => plainForms[each] ?? each)
    .replace(/[\p{Default_Ignorable_Code_Point}\p{Emoji_Modifier}]/gu, "")
    .replace(/([\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}])\p{M}+/gu, "$1")
    .normalize("NFC");
}

function unitsOf(text: string): Unit[] {
  // Folding changes lengths, so each folded code unit remembers the character that it came from.
  let folded = "";
  const sources: Span[] = [];
  for (const { segment, index } of new Intl.Segmenter().segment(text)) {
    // Thai and Khmer have a zero-width space where a reader sees no gap.
    folded += segment === "\u200b" && !unspacedPattern.test(folded.slice(-1)) ? " " : fold(segment);
    while (sources.length < folded.length) {
      sources.push({ start: index, end: index + segment.length });
    }
  }
  const units: Unit[] = [];
  let lastEnd = 0;
  for (const { 0: found, index } of folded.matchAll(unitPattern)) {
    if (!/[\p{L}\p{N}\p{So}]/u.test(found) && !unspacedPattern.test(found)) {
      continue;
    }
    const between = folded.slice(lastEnd, index);
    const unit = { text: found.replace(/^_+|_+$/g, ""), start: sources[index]!.start, end: sources[index + found.length - 1]!.end, continues: false };
    const previous = units.at(-1);
    if (isUnspaced(unit) || isUnspaced(previous)) {
      unit.continues = between === "" && isUnspaced(unit) && isUnspaced(previous);
    } else {
      unit.continues = /^['.:]$/.test(between) && /[\p{L}\p{M}]$/u.test(previous?.text ?? "") && /^\p{L}/u.test(found);
    }
    if (between !== "" && isUnspaced(unit) && isUnspaced(previous)) {
      units.push({ ...unit, text: gap });
    }
    units.push(unit);
    lastEnd = index + found.length;
  }
  return units;
}

/** Groups units into words. A run of characters without spaces is one word. */
function wordsOf(units: Unit[]): Unit[][] {
  const words: Unit[][] = [];
  units.forEach((unit) => {
    if (unit.continues) {
      words.at(-1)!.push(unit);
    } else if (unit.text !== gap) {
      words.push([unit]);
    }
  });
  return words;
}

/** The runs of units that a query asks for: each of its words, and each part in a pair of quotation marks. */
function phrasesOf(query: string): Unit[][] {
  const parts = query.replace(/[“”„＂]/g, '"').split(/"([^"]*)"/);
  return parts.flatMap((part, n) => (n % 2 === 1 ? [unitsOf(part)] : wordsOf(unitsOf(part)))).filter((phrase) => phrase.length > 0);
}

/** Where a text has the words of a query, in order. Matches that touch or overlap become one. */
export function findMatches(text: string, query: string): Span[] {
  const phrases = phrasesOf(query);
  const units = unitsOf(text);
  const matches: Span[] = [];
  units.forEach(({ start }, at) => {
    for (const phrase of phrases.filter((phrase) => phrase.every((unit, n) => unit.text === units[at + n]?.text))) {
      const { end } = units[at + phrase.length - 1]!;
      const last = matches.at(-1);
      if (last && start <= last.end) {
        last.end = Math.max(last.end, end);
      } else {
        matches.push({ start, end });
      }
    }
  });
  return matches;
}
