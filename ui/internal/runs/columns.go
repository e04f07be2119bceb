package runs

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"evoscope/model"
	"evoscope/model/compare"
	"evoscope/model/format"
	"evoscope/model/report"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
	"evoscope/ui/internal/words"
)

// row is a group, or one of its runs.
type row struct {
	task  *report.Task
	group *report.Standing
	// run is nil for a group of several.
	run *model.Run
}

// isMember reports whether the row stands below its group's.
func (r row) isMember() bool { return r.run != nil && len(r.group.Runs) > 1 }

// runs returns those that the row's results are the mean of.
func (r row) runs() []*model.Run {
	if r.run != nil {
		return []*model.Run{r.run}
	}
	return r.group.Drawn()
}

// cell is a value to show and to sort by. The number is NaN for a text, and there is no text for a missing value.
type cell struct {
	text   string
	number float64
}

func numberCell(number float64) cell {
	if math.IsNaN(number) {
		return textCell("")
	}
	return cell{format.Short(number), number}
}

func textCell(content string) cell { return cell{content, math.NaN()} }

// compareCells puts numbers before texts.
func compareCells(a, b cell) int {
	if math.IsNaN(a.number) != math.IsNaN(b.number) {
		return lastIf(math.IsNaN(a.number))
	}
	return cmp.Or(cmp.Compare(a.number, b.number), strings.Compare(a.text, b.text))
}

type column struct {
	// key is the whole name, and heading the short one.
	key, heading string
	of           func(row) cell
	// isResult is true for a metric, which is sorted best first.
	isResult bool
	style    theme.Style
}

// leadingColumns stay in sight while the others scroll.
func (t *tablePane) leadingColumns() []column {
	var columns []column
	if len(t.ranking.Tasks) > 1 {
		columns = append(columns, column{key: "task", heading: "task", of: func(r row) cell { return textCell(words.TaskName(r.task)) }})
	}
	heading := t.ranking.Metric
	if slices.ContainsFunc(t.ranking.Tasks, func(task report.Task) bool { return task.Metric != heading }) {
		heading = "result"
	}
	return append(columns, column{key: t.ranking.Metric, heading: heading, isResult: true, style: theme.Bold, of: func(r row) cell {
		if r.run == nil {
			return numberCell(r.group.Mean)
		}
		if result, ranked := t.ranking.Runs[r.run]; ranked {
			return numberCell(result.Value)
		}
		return textCell("")
	}})
}

// otherColumns are the spread, the settings that differ, the status and the other results.
func (t *tablePane) otherColumns() []column {
	columns := []column{{key: "std", heading: "std", style: theme.Muted, of: func(r row) cell {
		if r.run != nil {
			return textCell("")
		}
		return numberCell(r.group.Spread)
	}}}
	runs := t.compared()
	keys := slices.DeleteFunc(t.settings.Differences(runs), func(key string) bool { return slices.Contains(t.currentTask().Keys, key) })
	for i, heading := range compare.ShortNames(keys) {
		columns = append(columns, column{key: keys[i], heading: heading, of: func(r row) cell { return t.settingCell(r, keys[i]) }})
	}
	columns = append(columns, column{key: "status", heading: "status", of: t.statusCell})
	for _, metric := range report.AllMetricsOf(runs) {
		if metric != t.ranking.Metric {
			columns = append(columns, column{key: metric, heading: metric, isResult: true, of: func(r row) cell { return t.metricCell(r, metric) }})
		}
	}
	return columns
}

func (t *tablePane) settingCell(r row, key string) cell {
	values := t.settings.Values(r.runs(), key)
	if len(values) == 1 && values[0] == compare.Unset {
		return textCell("")
	}
	joined := strings.Join(values, ", ")
	if number, err := strconv.ParseFloat(joined, 64); err == nil {
		return cell{joined, number}
	}
	return textCell(joined)
}

func (t *tablePane) statusCell(r row) cell {
	var statuses []string
	for _, run := range r.runs() {
		status := string(t.statusOf(run))
		if t.ranking.Runs[run].Diverged.Metric != "" {
			status = "diverged"
		}
		if !slices.Contains(statuses, status) {
			statuses = append(statuses, status)
		}
	}
	return textCell(strings.Join(statuses, ", "))
}

func (t *tablePane) metricCell(r row, metric string) cell {
	var values []float64
	for _, run := range r.runs() {
		if value := t.ranking.ValueOf(run, metric); !math.IsNaN(value) {
			values = append(values, value)
		}
	}
	return numberCell(compare.SampleOf(values).Mean)
}

// tells reports whether a column differs between rows or, where there is one row, has a value.
func (c column) tells(rows []row) bool {
	first := c.of(rows[0]).text
	return len(rows) == 1 && first != "" || slices.ContainsFunc(rows[1:], func(r row) bool { return c.of(r).text != first })
}

// line returns a cell as it is shown.
func (c column) line(r row) text.Line {
	const widest = 24
	shown := c.of(r)
	if shown.text == "" {
		return text.New(theme.Faint, format.None)
	}
	return text.New(c.style, text.OneLine(shown.text)).Clip(widest)
}

// name says what a row is, without the settings that have columns of their own.
func (t *tablePane) name(r row) string {
	label := r.group.Label
	if r.isMember() {
		label = t.settings.FullName(r.run)
	}
	for _, c := range t.columns {
		if strings.Contains(label, c.heading+"=") {
			label = strings.TrimSpace(strings.Replace(" "+label+" ", " "+c.heading+"="+cmp.Or(c.of(r).text, compare.Unset)+" ", " ", 1))
		}
	}
	if r.run != nil {
		return cmp.Or(label, r.run.Name())
	}
	count := format.Plural(len(r.group.Runs), "run")
	if left := len(r.group.LeftOut); left > 0 {
		count = format.Count(len(r.group.Runs)-left) + " of " + count
	}
	if label == "" {
		return count
	}
	return label + " (" + count + ")"
}
