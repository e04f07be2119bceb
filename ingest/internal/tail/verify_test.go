package tail

import (
	"strings"
	"testing"
	"time"

	"evoscope/model"
)

func TestAChangeInTheMiddleIsFoundWhileIdle(t *testing.T) {
	line := recordOf(999) + "\n"
	half, other := strings.Repeat(line, 2000), strings.Replace(line, "x", "y", 1)
	r := newReading(t)
	r.after(t, half+line+half)
	if warnings := r.after(t, half+other+half+line); warnings != "[]" {
		t.Fatalf("an append checked the whole file: %s", warnings)
	}
	r.stamp.trustedFrom = time.Time{}
	r.audit.last = r.audit.last.Add(-auditPeriod)
	r.Read(t.Context(), Sink{Apply: func(change func(*model.Run)) { change(&r.run) }, Advance: func(float64) {}}, &r.collector)
	if len(r.records) != 4002 || r.records[2000]+"\n" != other {
		t.Errorf("the change is not among %d records", len(r.records))
	}
}
