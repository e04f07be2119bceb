package edits

import "strings"

const fence = "```"

// Rewrite returns the code of a full-rewrite response, trimmed: the first block
// fenced with language, else the first fenced block, else the whole response.
func Rewrite(response, language string) string {
	if language != "" {
		if code, ok := between(response, fence+language+"\n", fence); ok {
			return strings.TrimFunc(code, isPythonSpace)
		}
	}
	code, ok := between(response, fence, fence)
	if !ok {
		return response
	}
	// OpenEvolve keeps the tag of a block in another language as the first line
	// of the program. With no language given, the tag is taken to be the run's.
	if tag, rest, ok := strings.Cut(code, "\n"); ok && language == "" && !strings.ContainsAny(tag, " \t(=") {
		code = rest
	}
	return strings.TrimFunc(code, isPythonSpace)
}

func between(s, opening, closing string) (string, bool) {
	_, s, _ = strings.Cut(s, opening)
	s, _, ok := strings.Cut(s, closing)
	return s, ok
}

// PromptCode returns the parent's code inside a user prompt, and the tag of its
// fence: the block between the last "# Current Program" heading and "# Task".
// prompt may be only the tail of a prompt, starting at that heading.
func PromptCode(prompt string) (code, language string, ok bool) {
	const heading = "# Current Program\n"
	// The search runs forwards because strings.LastIndex is not vectorised.
	block := ""
	for at := 0; ; {
		i := indexRare(prompt[at:], heading, len("# "))
		if i < 0 {
			break
		}
		start := at + i
		at = start + len(heading)
		if start > 0 && prompt[start-1] != '\n' {
			continue
		}
		if rest, fenced := strings.CutPrefix(strings.TrimLeft(prompt[at:], "\n"), fence); fenced {
			block = rest
		}
	}
	language, _, _ = strings.Cut(block, "\n")
	body := block[len(language):]

	// The code may hold fences, and so may the task. The right one is the first
	// that the task's heading follows or, in a user's own template, the first of all.
	first := -1
	for at := 0; ; {
		i := indexRare(body[at:], "\n"+fence, len("\n"))
		if i < 0 && first < 0 {
			return "", "", false
		}
		if i < 0 {
			return strings.TrimPrefix(body[:first], "\n"), strings.TrimSpace(language), true
		}
		end := at + i
		at = end + len("\n"+fence)
		if first < 0 && (at == len(body) || body[at] == '\n') {
			first = end
		}
		if strings.HasPrefix(strings.TrimLeft(body[at:], " \n"), "# Task") {
			return strings.TrimPrefix(body[:end], "\n"), strings.TrimSpace(language), true
		}
	}
}

// indexRare is strings.Index for a needle whose first skip bytes are common in
// code: it looks for the remainder, and then checks them.
func indexRare(s, needle string, skip int) int {
	for at := 0; at+len(needle) <= len(s); at++ {
		i := strings.Index(s[at+skip:], needle[skip:])
		if i < 0 {
			break
		}
		at += i
		if s[at:at+skip] == needle[:skip] {
			return at
		}
	}
	return -1
}
