package programs

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"evoscope/keymap"
	"evoscope/model/format"
	"evoscope/model/lineage"
	"evoscope/ui/internal/kit"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
)

// eventsPane shows the events or, in their place, the run's own log.
type eventsPane struct {
	*View
	feed *feedPane
	log  *logPane // nil while the events are shown
}

func (e *eventsPane) shown() kit.Pane {
	if e.log != nil {
		return e.log
	}
	return e.feed
}

func (e *eventsPane) Scopes() []keymap.Scope {
	return append([]keymap.Scope{keymap.Events}, e.feed.Scopes()...)
}

func (e *eventsPane) Hides(action keymap.Action) bool {
	if action == keymap.ShowLog {
		source, _ := e.start.LogAt(0)
		return source == nil
	}
	return action == keymap.LogLevel && e.log == nil
}

func (e *eventsPane) Do(action keymap.Action) bool {
	switch {
	case e.log != nil && (action == keymap.ShowLog || action == keymap.Back):
		e.log = nil
	case action == keymap.ShowLog:
		e.openLog()
	default:
		return e.shown().Do(action)
	}
	return true
}

// openLog opens it at the event under the cursor, or at its end while the run is followed.
func (e *eventsPane) openLog() {
	if source, _ := e.start.LogAt(0); source == nil {
		e.env.Tell("this run has no log to show")
		return
	}
	e.feed.refresh()
	e.log = &logPane{View: e.View}
	if e.tracking == chosen {
		e.log.around = max(e.feed.at.Time, 0)
	}
}

func (e *eventsPane) Click(x, y int) { e.shown().(kit.Clickable).Click(x, y) }

func (e *eventsPane) Draw(width, height int, focused bool) kit.Frame {
	return e.shown().Draw(width, height, focused)
}

// layout gives a log the whole width, since its lines are long.
func (e *eventsPane) layout(area kit.Rect) []kit.Rect {
	if e.log != nil {
		return []kit.Rect{area, {}, {}, {}}
	}
	left, right := area.Left(area.Width * 55 / 100)
	feed, course := left.Top(area.Height - kit.Clamp(area.Height*2/5, 8, 10))
	breakdown, causes := right.Top(11)
	return []kit.Rect{feed, course, breakdown, causes}
}

// logPane shows a stretch of a launch's log.
type logPane struct {
	*View
	least lineage.Level
	// around is the time at which the log is open, or 0 for its end.
	around float64
	zone   float64 // seconds from the log's clock to true time
	// line is the number of the one under the cursor, or 0 until the user has moved.
	line int

	list   kit.List
	loader kit.Loader[logKey, loadedLog]
	loaded loadedLog
}

type logKey struct {
	source *lineage.Source
	query  lineage.LogQuery
	second int64 // of the last write, so that a busy log is read again once a second
}

type loadedLog struct {
	logKey
	lines []lineage.LogLine
	err   error
}

func (*logPane) Scopes() []keymap.Scope { return nil }

func (l *logPane) refresh() {
	source, zone := l.start.LogAt(l.around)
	if source == nil {
		l.loaded = loadedLog{}
		return
	}
	l.zone = zone
	key := logKey{source, lineage.LogQuery{Least: l.least}, min(l.run.Written.Unix()+1, l.env.Now().Unix())}
	if l.around > 0 {
		key.query.Around = l.around - zone
	}
	loaded, ready := l.loader.Get(l.env.Tasks, key, func(ctx context.Context) loadedLog {
		lines, err := key.source.Log.Lines(ctx, key.query)
		return loadedLog{key, lines, err}
	})
	if ready {
		l.loaded = loaded
	}
	l.list.Place(l.cursor(), len(l.loaded.lines), l.line != 0)
}

// cursor returns the index of the user's line, or of the first at the time asked for, or of the last.
func (l *logPane) cursor() int {
	at := slices.IndexFunc(l.loaded.lines, func(line lineage.LogLine) bool {
		if l.line != 0 {
			return line.Number >= l.line
		}
		return l.around != 0 && line.Time+0.001 >= l.loaded.query.Around
	})
	if at < 0 {
		return len(l.loaded.lines) - 1
	}
	return at
}

func (l *logPane) Do(action keymap.Action) bool {
	lines := l.loaded.lines
	switch action {
	case keymap.LogLevel:
		l.least = (l.least + 1) % (lineage.Error + 1)
	case keymap.Bottom:
		l.around, l.line = 0, 0
	case keymap.Open:
		if len(lines) > 0 {
			l.env.Tell(lines[l.list.Cursor()].Text)
		}
	default:
		index, moved := l.list.Move(action)
		if moved {
			l.moveTo(index)
		}
		return moved
	}
	return true
}

// moveTo also moves the stretch along when the cursor comes to an end of it.
func (l *logPane) moveTo(index int) {
	lines := l.loaded.lines
	l.line = lines[index].Number
	atEdge := index == 0 || index == len(lines)-1 && l.around != 0
	if atEdge && lines[index].Time > 0 {
		l.around = lines[index].Time + l.zone
	}
}

func (l *logPane) Click(_, y int) {
	if index, ok := l.list.At(y); ok {
		l.moveTo(index)
	}
}

var (
	levelNames  = map[lineage.Level]string{lineage.Routine: "all lines", lineage.Warning: "warnings and errors", lineage.Error: "errors"}
	levelStyles = map[lineage.Level]theme.Style{lineage.Routine: theme.Plain, lineage.Warning: theme.Warn, lineage.Error: theme.Bad}
)

func (l *logPane) Draw(width, height int, _ bool) kit.Frame {
	l.refresh()
	frame := kit.Frame{Title: kit.Title("Log", levelNames[l.least])}
	if source := l.loaded.source; source != nil {
		frame.Title = kit.Title("Log", filepath.Base(source.Path), levelNames[l.least])
	}
	switch {
	case l.loaded.err != nil:
		frame.Body = kit.Empty(l.loaded.err.Error(), width, height)
	case l.loaded.source == nil:
		frame.Body = kit.Empty("Reading…", width, height)
	case len(l.loaded.lines) == 0:
		frame.Body = kit.Empty("This log has no "+levelNames[l.least]+". "+l.env.Key(keymap.LogLevel)+" shows other levels.", width, height)
	default:
		from, to := l.list.Window(height)
		for _, line := range l.loaded.lines[from:to] {
			frame.Body = append(frame.Body, drawLogLine(line, width))
		}
		frame.Cursor = l.list.Row()
		frame.Foot = text.New(theme.Muted, "line "+format.Count(l.loaded.lines[l.list.Cursor()].Number))
	}
	return frame
}

// drawLogLine leaves out the date, and where there is little room the logger too.
func drawLogLine(line lineage.LogLine, width int) text.Line {
	const roomForLogger = 130
	style := levelStyles[line.Level]
	stamp, rest, found := strings.Cut(line.Text, " - ")
	if !found || len(stamp) < len(time.DateTime) || !strings.HasPrefix(stamp, time.Unix(int64(line.Time), 0).UTC().Format(time.DateOnly)) {
		return text.New(style, line.Text)
	}
	drawn := text.New(theme.Faint, stamp[len(time.DateOnly)+1:len(time.DateTime)]+" ")
	if logger, message, named := strings.Cut(rest, " - "); named && logger != strings.ToUpper(logger) {
		rest = message
		if width >= roomForLogger {
			drawn = drawn.Add(theme.Muted, logger+" ")
		}
	}
	return drawn.Add(style, strings.TrimPrefix(rest, "INFO - "))
}
