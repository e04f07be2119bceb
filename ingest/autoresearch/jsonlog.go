package autoresearch

import (
	"bytes"
	"cmp"
	"slices"

	"evoscope/ingest/internal/pyjson"
	"evoscope/ingest/internal/training"
	"evoscope/model"
	"evoscope/model/jsontree"
	"evoscope/model/lineage"
)

// unnamedMetric is the score's name where no config line gives one.
const unnamedMetric = "metric"

// parseJSONLog reads pi-autoresearch's log. Each config line opens a start.
func parseJSONLog(data []byte) log {
	l := log{commitsOnlyKept: true}
	number := 0
	for line := range bytes.Lines(data) {
		number++
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		record, err := pyjson.Parse(line)
		switch {
		case err != nil && !bytes.HasSuffix(line, []byte("\n")):
			l.warnOfCut(number)
		case err != nil:
			l.warn(number, model.Damaged, "%v", err)
		case record.Get("type").Text == "config":
			l.starts = append(l.starts, startOf(record))
		case record.Get("status").Kind == jsontree.String && record.Get("type").Text != "hook":
			if len(l.starts) == 0 {
				l.starts = append(l.starts, startOf(jsontree.Value{}))
			}
			l.add(l.rowOfRecord(record, number), record.Get("status").Text)
		case record.Get("type").Kind == jsontree.Null:
			l.warn(number, model.Damaged, "expected a config line, or a try with a status")
		}
	}
	return l
}

func startOf(config jsontree.Value) *start {
	s := &start{settings: config, ranking: lineage.Ranking{Metric: cmp.Or(config.Get("metricName").Text, unnamedMetric)}}
	s.settings.Items = slices.DeleteFunc(slices.Clone(config.Items), func(v jsontree.Value) bool { return v.Key == "type" })
	s.stateDirection(config.Get("bestDirection").Text)
	return s
}

func (l *log) rowOfRecord(record jsontree.Value, line int) row {
	r := row{
		line:        line,
		commit:      record.Get("commit").Text,
		description: record.Get("description").Text,
		time:        timeOf(record.Get("timestamp")),
		notes:       record.Get("asi"),
		raw:         record,
	}
	score := l.starts[len(l.starts)-1].ranking.Metric
	for _, value := range append([]jsontree.Value{record.Get("metric").Named(score)}, record.Get("metrics").Items...) {
		isRepeat := value.Key == score && len(r.metrics) > 0 && r.metrics[0].Name == score
		if number, isNumber := pyjson.NumberIn([]byte(value.Text)); isNumber && value.Key != "" && !isRepeat {
			r.metrics = append(r.metrics, l.metric(value.Key, number))
		}
	}
	return r
}

// timeOf takes milliseconds, as the tool writes them, or what an agent writes by itself: seconds, or a date.
func timeOf(stamp jsontree.Value) float64 {
	const year2001, year2286 = 1e9, 1e10
	seconds := stamp.Float()
	if stamp.Kind == jsontree.String {
		seconds, _ = training.ParseClock(stamp.Text) // 0 is no time
	}
	if seconds > year2286 {
		seconds /= 1000
	}
	if seconds > year2001 && seconds < year2286 {
		return seconds
	}
	return 0
}
