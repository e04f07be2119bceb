package explain

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"evoscope/model/edits"
	"evoscope/model/lineage"
	"evoscope/model/outline"
)

const fence = "```"

var (
	listMarker = regexp.MustCompile(`^(?:[-*+•>]|\d{1,2}[.)])\s+`)
	// A heading, a line that is all bold, a rule or banner, a table row or a tag.
	furniture = regexp.MustCompile(`^(?:#|\*\*[^*]*[^*.]\*\*:?$|[-=*_>]{3}|\||</?\w+>$)`)
	// Underscores are left alone: in these texts they belong to names.
	inlineMarkup = regexp.MustCompile("`([^`]+)`" + `|\B\*\*([^*]+)\*\*\B|\B\*(\w[^*]*)\*\B|\B\[([^\]]+)\]\([^)]*\)`)
	// The start of a statement in one of the common languages.
	statement = regexp.MustCompile(`^(?:"""|'''|//|/\*|#!|#include|@\w|[{}]|(?:import|package) [\w.("]+(?:$|[,;]| as )|from \S+ import |` +
		`(?:def|fn|func|function|class|struct) \w+ ?[(:{<]|use \w+::|(?:(?:const|let|var) )?[\w.\[\]]+ [-+*:]?= \S+(?:$| [^a-z])|[\w.]+\(.*\)$)`)
)

// isStatement looks at the end of a line without a pattern, which would be tried at every byte.
func isStatement(line string) bool {
	if strings.HasSuffix(line, "{") || strings.HasSuffix(line, ";") {
		if strings.HasSuffix(strings.TrimSpace(line[:len(line)-1]), ")") {
			return true
		}
	}
	return statement.MatchString(line)
}

// withoutThinking removes <think> blocks. Some servers drop the opening tag, and
// a response that was cut short lacks the closing one.
func withoutThinking(response string) string {
	for _, tag := range []string{"think", "thinking"} {
		var kept strings.Builder
		for piece := range strings.SplitAfterSeq(response, "</"+tag+">") {
			before, _, opened := strings.Cut(piece, "<"+tag+">")
			if opened || !strings.HasSuffix(piece, "</"+tag+">") {
				kept.WriteString(before)
			}
		}
		response = kept.String()
	}
	return response
}

// paragraph is some plain text of a response, on one line.
type paragraph struct {
	text              string
	isItem, isHeading bool
}

// paragraphs returns the paragraphs, headings and list items outside code and edit blocks.
// Whatever it looks like, a line that the program has is code.
func paragraphs(response string, blocks []edits.Block, inProgram map[string]bool) []paragraph {
	var outside strings.Builder
	at := 0
	for _, edit := range blocks {
		outside.WriteString(response[at:edit.Start] + "\n\n")
		at = edit.End
	}
	unfinished, _, _ := strings.Cut(response[at:], "<<<<<<<")
	outside.WriteString(unfinished)

	// With nothing to mark the code, it runs from its first statement to the end.
	unmarked := len(blocks) == 0 && !strings.Contains(response, fence)
	var p paragrapher
	fenced := false
	for line := range strings.Lines(outside.String()) {
		line = strings.TrimSpace(line)
		switch before, _, found := strings.Cut(line, fence); {
		case found:
			if !fenced {
				p.add(before)
			}
			p.end()
			fenced = fenced != (strings.Count(line, fence)%2 == 1)
		case fenced:
		case inProgram[line]:
			p.end()
		case isStatement(line):
			p.end()
			if unmarked {
				return p.done
			}
		case furniture.MatchString(line):
			p.end()
			p.done = append(p.done, paragraph{text: strings.Trim(line, "#*: "), isHeading: true})
		default:
			p.add(line)
		}
	}
	p.end()
	return p.done
}

// addedComments returns the comments and docstrings that edits introduce.
func addedComments(syntax outline.Syntax, blocks []edits.Block) []paragraph {
	var p paragrapher
	for _, block := range blocks {
		for _, line := range syntax.Lines(block.Replace) {
			comment := line.Comment
			if strings.Contains(block.Search, comment) || strings.Contains(comment, "EVOLVE-BLOCK") || isStatement(comment) {
				comment = ""
			}
			if line.Code != "" {
				p.end()
			}
			p.add(comment)
			if line.Code != "" {
				p.end()
			}
		}
		p.end()
	}
	return p.done
}

// paragrapher joins wrapped lines into paragraphs of plain text.
type paragrapher struct {
	done   []paragraph
	words  []string
	inItem bool
}

func (p *paragrapher) add(line string) {
	marker := listMarker.FindString(line)
	if marker != "" || line == "" {
		p.end()
	}
	if len(p.words) == 0 {
		p.inItem = marker != ""
	}
	if line = line[len(marker):]; !furniture.MatchString(line) {
		p.words = append(p.words, strings.Fields(line)...)
	}
}

func (p *paragrapher) end() {
	if len(p.words) > 0 {
		text := strings.Join(p.words, " ")
		if strings.ContainsAny(text, "`*[") {
			text = inlineMarkup.ReplaceAllString(text, "$1$2$3$4")
		}
		p.done = append(p.done, paragraph{text: text, isItem: p.inItem})
		p.words = p.words[:0]
	}
}

// Prose returns the sentences in which the model speaks of a change, outside its code, its thinking and its review of the parent.
func Prose(c *lineage.Change) []string {
	response := withoutThinking(cmp.Or(c.Description, c.Response))
	if strings.TrimSpace(response) == strings.TrimSpace(c.Code.Text) {
		return nil
	}
	said := withoutReviews(paragraphs(response, edits.Parse(response), nil))
	return slices.DeleteFunc(said, func(sentence string) bool { return sentence == "" })
}
