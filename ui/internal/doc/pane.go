package doc

import (
	"evoscope/ui/internal/kit"
	"evoscope/ui/internal/text"
)

// Pane shows one document.
type Pane struct {
	*Viewer
	content func(width int) (title text.Line, d *Document, subject string)
}

// NewPane returns a pane that asks content for its document on every frame; nil means that it is still loading.
func NewPane(env *kit.Env, content func(width int) (title text.Line, d *Document, subject string)) *Pane {
	return &Pane{NewViewer(env), content}
}

// Draw implements kit.Pane.
func (p *Pane) Draw(width, height int, focused bool) kit.Frame {
	title, d, subject := p.content(width)
	frame := p.present(d, subject, width, height, focused)
	frame.Title = title
	return frame
}

// present shows a document, or if that is nil, that one is on its way. Meanwhile an earlier version of the same subject stays.
func (v *Viewer) present(d *Document, subject string, width, height int, focused bool) kit.Frame {
	if v.resize(width, height); d != nil {
		v.Show(d, subject)
	} else if subject != v.subject {
		v.doc, v.subject, v.visible = Nothing("Loading…"), "", nil
	}
	return v.frame(focused)
}
