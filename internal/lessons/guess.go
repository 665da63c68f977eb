package lessons

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/xrepl-go/xrepl/internal/bytesize"
)

var (
	wordOrNumber = regexp.MustCompile(`-?\d+(\.\d+)?|\pL+`)
	bytesWord    = regexp.MustCompile(`(?i)bytes?\b`)
	numberWords  = strings.Fields("zero one two three four five six seven eight nine ten eleven twelve")
	fillerWords  = strings.Fields("a an the and it is")
)

// guesses reports whether a guess means the answer.
func guesses(guess, answer string) bool {
	guess, answer = bytesWord.ReplaceAllString(guess, "B"), bytesWord.ReplaceAllString(answer, "B")
	if strings.HasSuffix(answer, "B") && sameSize(guess, answer) {
		return true
	}
	numbers, words := tokens(guess)
	rightNumbers, rightWords := tokens(answer)
	if rightNumbers != nil && slices.Equal(numbers, rightNumbers) && strings.TrimRight(answer, "0123456789") != answer {
		// The answer has no unit, so the guess may say what it counts: "4 devices".
		_, words = tokens(guess[:max(0, strings.LastIndexAny(guess, "0123456789"))])
	}
	if rightNumbers == nil {
		words = slices.DeleteFunc(words, func(word string) bool {
			return slices.Contains(fillerWords, word) && !slices.Contains(rightWords, word)
		})
		return numbers == nil && (words != nil && slices.Equal(words, rightWords) || guess == answer)
	}
	return slices.Equal(numbers, rightNumbers) && !slices.ContainsFunc(words, func(word string) bool {
		return rightWords != nil && !slices.Contains(rightWords, word) && !slices.Contains(fillerWords, word)
	})
}

func sameSize(a, b string) bool {
	x, errA := bytesize.Parse(a)
	y, errB := bytesize.Parse(b)
	return errA == nil && errB == nil && x == y
}

// tokens returns the numbers and the words of a text, in lower case. A small number that is spelled out counts as a number.
func tokens(text string) (numbers, words []string) {
	for _, token := range wordOrNumber.FindAllString(strings.ToLower(text), -1) {
		switch n := slices.Index(numberWords, strings.Replace(token, "none", "zero", 1)); {
		case n >= 0:
			numbers = append(numbers, strconv.Itoa(n))
		case unicode.IsLetter([]rune(token)[0]):
			words = append(words, token)
		default:
			numbers = append(numbers, token)
		}
	}
	return numbers, words
}
