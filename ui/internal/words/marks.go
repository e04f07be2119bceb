package words

import "evoscope/ui/internal/theme"

// Marks are the glyphs that stand for programs, for the help and the report.
var Marks = []struct {
	Style          theme.Style
	Glyph, Meaning string
}{
	{theme.Best, "★", "a new best"},
	{theme.Good, "●", "better than its parent"},
	{theme.Muted, "○", "no better than its parent"},
	{theme.Muted, "·", "its parent's score, or its own, is not known"},
	{theme.Muted, "=", "the same code as its parent"},
	{theme.Bad, "✗", "its evaluation failed"},
	{theme.Muted, "⇢", "a migrant from another island"},
	{theme.Muted, "◌", "known only as the parent of others"},
	{theme.Muted, "↳", "a child of the nearest program above it in the same column"},
	{theme.Muted, "?", "a branch whose parent is not known"},
	{theme.Accent, "◇", "marked for comparison"},
	{theme.Accent, "▸12", "a folded branch, with 12 descendants"},
}
