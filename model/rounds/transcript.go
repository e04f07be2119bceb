package rounds

import (
	"fmt"
	"strings"

	"evoscope/model/jsontree"
	"evoscope/model/pattern"
)

// Store reads the text of a problem's attempts back from disk, and fails if the
// file is no longer that problem's. It is safe for concurrent use.
type Store interface {
	Load() (Transcripts, error)
}

// Place is an attempt's position within its problem.
type Place struct {
	Branch string
	Round  int
}

// Place returns the key of the attempt's transcript.
func (a *Attempt) Place() Place { return Place{a.Branch.ID, a.Round} }

// Transcripts holds the text of each attempt on a problem.
type Transcripts map[Place]*Transcript

// Turn is one call of a model, and the tool that it ran.
type Turn struct {
	Prompt, Response string
	// Tool is "" if none was called.
	Tool, ToolInput, ToolOutput string
}

// Review is one verifier's work.
type Review struct {
	Turns []Turn
	// Report is its last response.
	Report string
}

// Transcript is all that was said in one attempt.
type Transcript struct {
	Policy  []Turn
	Reviews []Review
	// Report is the verifiers' aggregate report.
	Report string
	// Raw is the attempt's steps as written, with secrets masked.
	Raw jsontree.Value
}

// Transcript loads an attempt's text. Any goroutine may call it.
func (a *Attempt) Transcript() (*Transcript, error) {
	all, err := a.Branch.Problem.Store.Load()
	if t := all[a.Place()]; t != nil {
		return t, nil
	}
	if err == nil {
		err = fmt.Errorf("%s no longer has attempt %s", a.Branch.Problem.File, a.ID())
	}
	return &Transcript{}, err
}

// Prompt returns what the policy was first told.
func (t *Transcript) Prompt() string {
	if len(t.Policy) == 0 {
		return ""
	}
	return t.Policy[0].Prompt
}

// Response returns what the policy said, with its tools' output between its turns.
func (t *Transcript) Response() string {
	var parts []string
	for _, turn := range t.Policy {
		if parts = append(parts, turn.Response); turn.ToolOutput != "" {
			parts = append(parts, "<tool_response>"+turn.ToolOutput+"</tool_response>")
		}
	}
	return strings.Join(parts, "\n")
}

// Solution returns the policy's final answer block, or "".
func (t *Transcript) Solution() string {
	if len(t.Policy) == 0 {
		return ""
	}
	return lastBlock(t.Policy[len(t.Policy)-1].Response, "answer")
}

// Reports returns the aggregate report and each verifier's, as one text.
func (t *Transcript) Reports() string {
	var text strings.Builder
	if t.Report != "" {
		fmt.Fprintf(&text, "# Aggregate report\n%s\n", t.Report)
	}
	for i, review := range t.Reviews {
		fmt.Fprintf(&text, "\n# Verifier %d: %s\n%s\n", i+1, review.Vote(), review.Report)
	}
	return text.String()
}

// Vote returns the verdict in the last \boxed{} of the report.
func (r Review) Vote() Verdict {
	const box = `\boxed{`
	report := lastBlock(r.Report, "report")
	if i := strings.LastIndex(report, box); i >= 0 {
		switch vote, _, _ := strings.Cut(report[i+len(box):], "}"); strings.TrimSpace(vote) {
		case "1":
			return Accepted
		case "0":
			return Rejected
		}
	}
	return Unverified
}

// Search returns the first match in each of the attempt's texts. Its solution
// stands for code, and the verifiers' reports for artifacts.
func (t *Transcript) Search(query *pattern.Pattern, in pattern.Parts) (hits []pattern.Hit) {
	if in&pattern.InCode != 0 && in&pattern.InResponse == 0 { // the response holds it too
		hits = query.AppendHit(hits, "code", t.Solution())
	}
	if in&pattern.InPrompt != 0 {
		hits = query.AppendHit(hits, "prompt", t.Prompt())
	}
	if in&pattern.InResponse != 0 {
		hits = query.AppendHit(hits, "response", t.Response())
	}
	if in&pattern.InArtifacts != 0 {
		hits = query.AppendHit(hits, "artifacts", t.Reports())
	}
	return hits
}

// Block is a tagged part of a response. Tag is "" for text outside any.
type Block struct{ Tag, Text string }

// Blocks divides a response at its <think>, <python_code>, <answer> and <report> tags.
func Blocks(response string) []Block {
	var blocks []Block
	for response != "" {
		tag, at := "", len(response)
		for _, name := range []string{"think", "python_code", "answer", "report"} {
			if i := strings.Index(response[:at], "<"+name+">"); i >= 0 {
				tag, at = name, i
			}
		}
		if outside := strings.TrimSpace(response[:at]); outside != "" {
			blocks = append(blocks, Block{"", outside})
		}
		if tag == "" {
			break
		}
		var inside string
		inside, response, _ = strings.Cut(response[at+len(tag)+2:], "</"+tag+">")
		blocks = append(blocks, Block{tag, strings.Trim(inside, "\r\n")})
	}
	return blocks
}

func lastBlock(response, tag string) (text string) {
	for _, block := range Blocks(response) {
		if block.Tag == tag {
			text = strings.TrimSpace(block.Text)
		}
	}
	return text
}
