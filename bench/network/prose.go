package network

import (
	"math/rand/v2"
	"strings"
)

const (
	// Vocabulary is how many words each language has.
	Vocabulary = 200_000

	zipfExponent           = 1.05
	fewestWords, mostWords = 8, 40
	hanCharacters          = 3500
)

// Language spells words, whose frequencies follow Zipf's law.
type Language struct {
	Name string
	// Word returns the word of a rank, where 0 is the commonest.
	Word func(rank int) string
	// Space stands between words.
	Space string
}

// The languages of generated posts.
var (
	Spaced  = Language{"Latin", syllables, " "}
	Chinese = Language{"Chinese", hanWord, ""}
)

// syllables spells a rank in base 85, so that common words are short.
func syllables(rank int) string {
	const consonants, vowels = "bcdfghjklmnprstvz", "aeiou"
	word := ""
	for ; word == "" || rank > 0; rank /= len(consonants) * len(vowels) {
		word += string(consonants[rank%len(consonants)]) + string(vowels[rank/len(consonants)%len(vowels)])
	}
	return word
}

// hanWord gives the commonest words one character, most others two, and the rarest three.
func hanWord(rank int) string {
	const first, singles, pairs = '\u4e00', 200, 50_000
	if rank < singles {
		return string(rune(first + rank))
	}
	dice := rand.New(rand.NewPCG(uint64(rank), 0))
	character := func() string { return string(rune(first + dice.IntN(1+dice.IntN(hanCharacters)))) }
	if rank < pairs {
		return character() + character()
	}
	return character() + character() + character()
}

// Prose returns the language of a post, which is Chinese for a third of them, and the ranks of its words. The same
// number always gives the same post.
func Prose(post int) (Language, []int) {
	dice := rand.New(rand.NewPCG(uint64(post), 1))
	zipf, ranks := rand.NewZipf(dice, zipfExponent, 1, Vocabulary-1), make([]int, fewestWords+dice.IntN(mostWords-fewestWords+1))
	for n := range ranks {
		ranks[n] = int(zipf.Uint64())
	}
	if post%3 == 0 {
		return Chinese, ranks
	}
	return Spaced, ranks
}

// Spell writes the words out.
func (l Language) Spell(ranks ...int) string {
	words := make([]string, len(ranks))
	for n, rank := range ranks {
		words[n] = l.Word(rank)
	}
	return strings.Join(words, l.Space)
}

// ProseText returns the text of Prose.
func ProseText(post int) string {
	language, ranks := Prose(post)
	return language.Spell(ranks...)
}
