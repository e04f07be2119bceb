package cli

import (
	"strings"
	"testing"
)

func TestALogOfTwoLaunches(t *testing.T) {
	const first = "epoch,val_acc,loss,lr\n0,0.5,3,1\n1,0.9,2,1\n2,0.6,1,1\n3,0.7,1,1\n"
	log := fileWith(t, "metrics.csv", first+"0,0.25,4,1\n1,0.5,3,1\n")
	resumed := fileWith(t, "metrics.csv", first+"2,0.75,1,1\n3,0.5,1,1\n")
	unknown := fileWith(t, "metrics.csv", "step,zeta\n1,1\n2,2\n")
	for _, c := range []struct{ args, says string }{
		{"summary " + log, "start 2 of 2: 2 steps"},
		{"summary " + log, "1 4 3 0.7 0.9 1 the best; --start 1 shows it"},
		{"summary --start 1 " + log, "best: 0.9 at epoch 1"},
		{"summary --start 1 " + log, "loss 1 2 1.75 1 3 4 █"},
		{"summary --start 1 " + log, "lr 1 1 1 1 1 4 start"}, // a constant has no sparkline
		{"summary --start 3 " + log, "has 2 starts"},
		{"summary --json --start 1 " + log, `"best_step": { "step": 1, "value": 0.9, "metrics": { "loss": 2, "lr": 1, "val_acc": 0.9 } }`},
		{"summary " + unknown, "zeta, higher is assumed to be better"},
		{"export records --format csv " + log, "start,step,val_acc,loss,lr 1,0,0.5,3,1"},
		{"export records " + log, "wrote 6 records"},
		{"export records --start 2 " + log, "wrote 2 records"},
		{"export records " + resumed, "left out 6 points that a resume abandoned"},
	} {
		o := command("", strings.Fields(c.args)...)
		if said := strings.Join(strings.Fields(o.stdout+o.stderr), " "); !strings.Contains(said, c.says) {
			t.Errorf("%s does not say %q:\n%s%s", c.args, c.says, o.stdout, o.stderr)
		}
	}
}
