package autoresearch

import (
	"regexp"
	"slices"
	"strings"

	"evoscope/ingest/internal/fields"
	"evoscope/ingest/tables"
	"evoscope/model"
	"evoscope/model/jsontree"
)

// header is a table's columns, with the places of those that are no metrics. commit may be -1.
type header struct {
	names                       []string
	commit, status, description int
}

// headerOf returns nil for cells that are no loop's header.
func headerOf(cells []string) *header {
	find := func(names ...string) int {
		for _, name := range names {
			if at := slices.IndexFunc(cells, func(cell string) bool { return strings.EqualFold(cell, name) }); at >= 0 {
				return at
			}
		}
		return -1
	}
	status := find("status", "decision", "verdict", "result")
	if status < 0 {
		return nil
	}
	h := &header{cells, find("commit", "git_commit", "commit_hash", "commit_sha", "sha"), status, find("description", "notes", "note")}
	if h.description < 0 {
		return nil
	}
	return h
}

var (
	// statedDirection is the comment with which some loops open their table.
	statedDirection = regexp.MustCompile(`(?i)^#\s*metric_direction\s*[:=]\s*(higher|lower)`)
	// otherSeparators are what an agent writes for a tab: the escape that echo left as it was, or spaces.
	otherSeparators = regexp.MustCompile(`\\t| {2,}`)
)

// tableParser reads a table of results. A header with other columns opens another start.
type tableParser struct {
	log
	header *header
	// direction is "higher" or "lower" if a comment has said so.
	direction string
	number    func(cell string) (float64, bool)
}

func parseTable(data []byte) log {
	const longestPreamble = 20
	text := fields.ValidText(data)
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	p := tableParser{number: tables.NumberReader(strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\t' || r == '\n' }))}
	number := 0
	for line := range strings.Lines(text) {
		number++
		if p.header == nil && number > longestPreamble {
			break
		}
		p.read(line, number)
	}
	return p.log
}

func (p *tableParser) read(line string, number int) {
	if stated := statedDirection.FindStringSubmatch(line); stated != nil {
		p.direction = strings.ToLower(stated[1])
	}
	if trimmed := strings.TrimSpace(line); trimmed == "" || strings.HasPrefix(trimmed, "#") {
		return
	}
	cells := cellsOf(line)
	if h := headerOf(cells); h != nil {
		p.open(h)
		return
	}
	if p.header == nil {
		return
	}
	switch fitted, fits := p.header.fit(cells); {
	case fits && (strings.HasSuffix(line, "\n") || len(cells) >= len(fitted) && verdictOf(fitted[p.header.status]) != undecided):
		p.add(p.rowOf(fitted, number), fitted[p.header.status])
	case !strings.HasSuffix(line, "\n"):
		p.warnOfCut(number)
	default:
		p.warn(number, model.Damaged, "the row has %d cells, and the header %d", len(cells), len(p.header.names))
	}
}

func (p *tableParser) open(h *header) {
	if p.header != nil && slices.Equal(p.header.names, h.names) {
		return
	}
	p.header = h
	p.namesCommits = p.namesCommits || h.commit >= 0
	s := &start{}
	s.stateDirection(p.direction)
	p.starts = append(p.starts, s)
}

// cellsOf takes quotes as text unless they wrap a whole cell, as a spreadsheet's do: agents escape nothing.
func cellsOf(line string) []string {
	line = strings.TrimRight(line, "\r\n")
	cells := strings.Split(line, "\t")
	if len(cells) == 1 {
		cells = otherSeparators.Split(strings.TrimSpace(line), -1)
	}
	if len(cells) == 1 {
		cells = strings.Fields(line)
	}
	for i, cell := range cells {
		cell = strings.TrimSpace(cell)
		if len(cell) >= 2 && cell[0] == '"' && cell[len(cell)-1] == '"' {
			if inner := cell[1 : len(cell)-1]; !strings.Contains(strings.ReplaceAll(inner, `""`, ""), `"`) {
				cell = strings.ReplaceAll(inner, `""`, `"`)
			}
		}
		cells[i] = cell
	}
	return cells
}

// fit returns a cell for each column. A row of another length counts only if its status is in place, so no number is misread.
func (h *header) fit(cells []string) ([]string, bool) {
	surplus := len(cells) - len(h.names)
	switch {
	case surplus == 0:
		return cells, true
	case h.status >= len(cells) || verdictOf(cells[h.status]) == undecided:
		return nil, false
	case surplus < 0:
		return append(cells, make([]string, -surplus)...), true
	}
	last := len(h.names) - 1
	// A second status shows a row that was appended to one without a newline.
	isGlued := surplus >= last && verdictOf(cells[last+h.status]) != undecided && strings.ContainsAny(cells[last+h.status-1], "0123456789")
	rest := strings.TrimSpace(strings.Join(cells[last:], " "))
	return append(cells[:last:last], rest), !isGlued && (last == h.description || rest == cells[last])
}

func (p *tableParser) rowOf(cells []string, line int) row {
	h := p.header
	r := row{line: line, description: cells[h.description], raw: jsontree.Value{Kind: jsontree.Object}}
	if h.commit >= 0 {
		r.commit = cells[h.commit]
	}
	for i, cell := range cells {
		if h.names[i] == "" {
			continue
		}
		r.raw.Items = append(r.raw.Items, jsontree.Value{Kind: jsontree.String, Key: h.names[i], Text: cell})
		if i == h.commit || i == h.status || i == h.description || isBookkeeping(h.names[i]) {
			continue
		}
		if number, isNumber := p.number(cell); isNumber {
			r.metrics = append(r.metrics, p.metric(h.names[i], number))
		}
	}
	return r
}

var bookkeeping = regexp.MustCompile(`(?i)^(#|n|no|id|iter|iteration|run|exp|experiment|round|cycle|trial|attempt|date|timestamp|` +
	`.*_id|(run|exp|experiment|iter)_(no|num|number)|.*commit|parent)$`)

// isBookkeeping reports whether a column numbers or dates the rows, and measures nothing.
func isBookkeeping(column string) bool { return bookkeeping.MatchString(column) }
