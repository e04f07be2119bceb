package pattern

// caseBit is all that tells an ASCII capital from its small letter.
const caseBit = 0x20

// nextLikePortable returns the next place at which a word may begin, or the text's length.
func nextLikePortable(text, word string, from int) int {
	first := word[0] | caseBit
	for at := from; at < len(text); at++ {
		if text[at]|caseBit == first {
			return at
		}
	}
	return len(text)
}
