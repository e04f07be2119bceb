package rounds

import (
	"fmt"
	"strings"

	"evoscope/model/conversation"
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

// Review is one verifier's work.
type Review struct {
	Turns conversation.Conversation
	// Report is its last response.
	Report string
}

// Transcript is all that was said in one attempt.
type Transcript struct {
	Policy  conversation.Conversation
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
	return t.Policy.Request().Last(conversation.User)
}

// Response returns what the policy said, with its tools' output between its turns.
func (t *Transcript) Response() string {
	var parts []string
	for _, turn := range t.Policy.Reply() {
		if turn.Role == conversation.Assistant {
			parts = append(parts, turn.Text)
		} else if turn.Text != "" {
			parts = append(parts, "<tool_response>"+turn.Text+"</tool_response>")
		}
	}
	return strings.Join(parts, "\n")
}

// Solution returns the policy's final answer block, or "".
func (t *Transcript) Solution() string {
	return lastBlock(t.Policy.Last(conversation.Assistant), "answer")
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

func lastBlock(response, tag string) (text string) {
	for _, block := range conversation.Blocks(response, "think", "python_code", "answer", "report") {
		if block.Tag == tag {
			text = strings.TrimSpace(block.Text)
		}
	}
	return text
}
