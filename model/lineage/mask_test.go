package lineage

import (
	"reflect"
	"slices"
	"strings"
	"testing"
)

// eachText visits every text in a value, first giving each list one item and each pointer a target.
func eachText(v reflect.Value, name string, visit func(name string, text reflect.Value)) {
	switch v.Kind() {
	case reflect.String:
		visit(name, v)
	case reflect.Slice:
		if v.IsNil() {
			v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		}
		eachText(v.Index(0), name, visit)
	case reflect.Pointer:
		if v.IsNil() {
			v.Set(reflect.New(v.Type().Elem()))
		}
		eachText(v.Elem(), name, visit)
	case reflect.Struct:
		for field, value := range v.Fields() {
			// JSON values have tests of their own, and a source is no text of the run's.
			if field.IsExported() && !slices.Contains([]string{"Settings", "Metrics", "ParentMetrics", "Source"}, field.Name) {
				eachText(value, field.Name, visit)
			}
		}
	default:
	}
}

// A text that is added to a journal or a fact fails this until it is masked, or listed as a mere name.
func TestEveryTextOfAJournalIsMasked(t *testing.T) {
	names := []string{"ID", "Parent", "Prefix", "Moved", "Features", "Evaluated", "Language", "Patch", "Model", "Role", "Name", "Scope", "Metric"}
	var journal Journal
	eachText(reflect.ValueOf(&journal).Elem(), "", func(_ string, text reflect.Value) { text.SetString("api_key=Zq1") })
	masked := journal.masked()
	eachText(reflect.ValueOf(&masked).Elem(), "", func(name string, text reflect.Value) {
		if strings.Contains(text.String(), "Zq1") && !slices.Contains(names, name) {
			t.Errorf("%s is not masked", name)
		}
	})
}
