package writeup

import (
	"evoscope/model/format"
	"evoscope/model/ideas"
	"evoscope/ui/internal/page"
	"evoscope/ui/internal/words"
)

// ledger groups the tries once, however many attempts the report takes.
func (e *evolution) ledger() ideas.Ledger {
	if _, known := e.ledgers[e.start]; !known {
		e.ledgers[e.start] = new(ideas.Finder).Plan(e.start)(e.ctx).Ledger(nil)
	}
	return e.ledgers[e.start]
}

// ideas lists the most tried, and any other that raised the best score.
func (e *evolution) ideas() []page.Block {
	const mostTried, most, wide = 8, 12, 1 << 16
	ledger := e.ledger()
	var top []ideas.Entry
	for i, entry := range ledger.Entries {
		if len(top) < most && (i < mostTried || entry.NewBests > 0) {
			top = append(top, entry)
		}
	}
	if len(top) == 0 {
		return nil
	}
	if hidden := len(ledger.Entries) - len(top); hidden > 0 {
		e.leaveOut(format.Plural(hidden, "idea") + " tried less often; 'evoscope ideas' lists them all.")
	}
	align, rows := words.IdeaTable(top, wide)
	for _, row := range rows {
		row[len(row)-1] = row[len(row)-1].Clip(longestCell)
	}
	note := words.IdeaLegend(top)
	if ungrouped := words.Ungrouped(ledger); ungrouped != "" {
		note += " " + ungrouped + "."
	}
	return []page.Block{page.Table{Align: align, Rows: rows}, page.Note(note)}
}
