package curves

import "evoscope/model/jsontree"

// SettingsOrigin says where a log's settings were found. A later one is believed first.
type SettingsOrigin uint8

// The origins of settings.
const (
	inOtherFile SettingsOrigin = iota
	InRecords
	BesideLog
	// InColumns are the values that tell a run from the others in its file.
	InColumns
)

// configuration is what a start's Header is made from.
type configuration struct {
	settings   [InColumns + 1]jsontree.Value
	configured bool // the Header is made from settings
}

// Configure gives a log its settings, already masked, or takes those of one origin back if they are null.
// They become the Header's "config", unless the log has a header of its own.
func (l *Log) Configure(origin SettingsOrigin, settings jsontree.Value) {
	if l.HasOwnHeader() || l.settings[origin].Equal(settings) {
		return
	}
	l.settings[origin] = settings
	merged := jsontree.Value{Kind: jsontree.Object}
	for _, found := range l.settings {
		if found.Kind == jsontree.Object {
			merged = merged.Merge(found)
		}
	}
	l.Header = jsontree.Value{}
	if len(merged.Items) > 0 {
		l.Header = jsontree.Value{Kind: jsontree.Object, Items: []jsontree.Value{merged.Named("config")}}
	}
	l.configured = len(merged.Items) > 0
}

// Settings returns the settings that were found in one place, or null.
func (l *Log) Settings(origin SettingsOrigin) jsontree.Value { return l.settings[origin] }

// HasOwnHeader reports whether the Header is the log's first line, and not made from settings.
func (l *Log) HasOwnHeader() bool { return l.Header.Kind != jsontree.Null && !l.configured }

// SetHeader gives the log a header of its own.
func (l *Log) SetHeader(header jsontree.Value) {
	l.Header = header
	l.configured = false
}
