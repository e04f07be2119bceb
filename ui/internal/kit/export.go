package kit

// ExportChoice is one thing that can be exported: rows, a report, or a text.
type ExportChoice struct {
	Label string
	// Args are those of the command, without -o and the selection's flags.
	Args []string
	// File is the suggested name, without an extension.
	File string
	// Report is true if the command is report, and not export.
	Report bool
	// Text, if set, gives what to save and a name for it, and no command runs.
	Text func() (name, content string, err error)
}

// ReportChoice offers the report on the runs at some paths.
func ReportChoice(paths ...string) ExportChoice {
	return ExportChoice{Label: "a report to send, as HTML or Markdown", Args: paths, File: "report", Report: true}
}

// Command returns the name of the choice's command, and its arguments.
func (c ExportChoice) Command() []string {
	if c.Report {
		return append([]string{"report"}, c.Args...)
	}
	return append([]string{"export"}, c.Args...)
}
