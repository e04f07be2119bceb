package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"evoscope/ingest"
	"evoscope/model"
	"evoscope/model/compare"
	"evoscope/model/report"
	"evoscope/ui/internal/jsonout"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
)

// watchRequest is the flags of watch.
type watchRequest struct {
	asJSON      bool
	on          []string
	exec        string
	execTimeout time.Duration
	keepGoing   bool
}

func (a *app) watchCommand() *cobra.Command {
	var r watchRequest
	cmd := &cobra.Command{
		Use:   "watch PATH...",
		Short: "Follow runs without a screen, and tell you when something happens",
		Long: `Follow runs without a screen, as under nohup or Slurm. It prints a line when an alert
begins or ends, for each new best, and when a run finishes.

It exits when no run is running any longer: with 1 if any has stalled, was stopped
or has crashed, and otherwise with 0.

--exec runs a command through the shell for each event. The event is on its standard
input as JSON, and in EVOSCOPE_RUN, EVOSCOPE_EVENT, EVOSCOPE_TEXT and EVOSCOPE_RESOLVED.

Events:
` + wrapList(eventNames()),
		Example: `  evoscope watch out
  evoscope watch out --on stalled,crashed,stopped --exec 'mail -s "$EVOSCOPE_TEXT" "$USER"'
  nohup evoscope watch --wait --json out > events.jsonl &`,
		Args: needs(1, -1),
		RunE: func(cmd *cobra.Command, paths []string) error { return a.watch(cmd.Context(), paths, r) },
	}
	flags := cmd.Flags()
	flags.BoolVar(&r.asJSON, "json", false, "print a line of JSON for each event")
	flags.StringSliceVar(&r.on, "on", nil, "only these events, as `ID,...`")
	flags.StringVar(&r.exec, "exec", "", "run this shell `COMMAND` for each event")
	flags.DurationVar(&r.execTimeout, "exec-timeout", 30*time.Second, "end that command after so long")
	flags.BoolVar(&r.keepGoing, "keep-going", false, "do not exit when no run is running")
	complete(cmd, "on", eventNames()...)
	return cmd
}

func eventNames() []string {
	var names []string
	for _, kind := range report.Kinds {
		names = append(names, string(kind.ID))
	}
	return names
}

func wrapList(names []string) string {
	const width, mostRows = 80, 10
	var rows []string
	for _, row := range text.New(theme.Plain, strings.Join(names, ", ")).Wrap(width, mostRows) {
		rows = append(rows, "  "+strings.TrimSpace(row.String()))
	}
	return strings.Join(rows, "\n")
}

func (a *app) watch(ctx context.Context, paths []string, r watchRequest) error {
	for _, name := range r.on {
		if !slices.Contains(eventNames(), name) {
			return usagef("--on %s: choose from %s", name, strings.Join(eventNames(), ", "))
		}
	}
	if r.execTimeout <= 0 {
		return usagef("--exec-timeout must be positive")
	}
	session, err := a.open(ctx, paths, !a.noFollow)
	if err != nil {
		return err
	}
	w := &watcher{app: a, request: r, paths: paths, labels: map[model.Key]string{}, saidSilent: map[model.Key]bool{}}
	w.workspace.Ranking = a.selection.Ranking
	w.reporter.Limits = a.limits
	w.hooks = newHooks(ctx, r.exec, r.execTimeout, a.stderr)
	defer w.hooks.wait()
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	return w.follow(ctx, session.Start(ctx), ticker.C)
}

// watcher turns what happens to some runs into events.
type watcher struct {
	*app
	request watchRequest
	paths   []string
	hooks   *hooks

	workspace  model.Workspace
	reporter   report.Reporter
	changes    report.Changes
	labels     map[model.Key]string
	saidSilent map[model.Key]bool
	removed    bool // some run's files have gone
}

// follow judges the runs when they are first read, and then at every tick.
func (w *watcher) follow(ctx context.Context, batches <-chan model.Batch, ticks <-chan time.Time) error {
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case batch, open := <-batches:
			if !open { // it was read only once
				return w.verdict()
			}
			w.workspace.Apply(batch)
			if w.reporter.Following || !w.workspace.Progress.Loaded {
				continue
			}
			if err := w.begin(); err != nil {
				return err
			}
		case <-ticks:
			if !w.workspace.Progress.Loaded {
				continue
			}
		}
		awaited, err := w.judge()
		if err != nil {
			return err
		}
		if !awaited && !w.request.keepGoing {
			return w.verdict()
		}
	}
}

// begin checks what the first read found.
func (w *watcher) begin() error {
	w.workspace.Settle()
	w.warn(loaded{Workspace: &w.workspace}.allWarnings())
	if len(w.workspace.Runs) == 0 && !w.wait && !w.request.keepGoing {
		return fmt.Errorf("no run found in %s: evoscope reads %s; --wait waits for one", strings.Join(w.paths, ", "), ingest.Readable())
	}
	return w.checkScore(w.workspace.Runs)
}

// judge tells of what is new, and reports whether there is more to wait for.
func (w *watcher) judge() (awaited bool, err error) {
	w.workspace.Settle()
	now := time.Now()
	events := w.changes.Gone(&w.workspace)
	w.removed = w.removed || len(events) > 0
	for _, run := range w.workspace.Runs {
		r := w.reporter.Of(run, w.selection, now)
		awaited = awaited || r.Awaited || r.Arriving
		if r.Arriving && !w.noFollow {
			continue
		}
		events = append(events, w.changes.Since(r)...)
		if r.Status == report.Silent && !r.Has(report.Stalled) && !w.saidSilent[run.Key] {
			w.saidSilent[run.Key] = true
			w.say(w.label(run.Key) + " is silent: " + r.Reason)
		}
	}
	w.reporter.Following = true
	for _, event := range events {
		if err := w.tell(event, now); err != nil {
			return false, err
		}
	}
	neverBegan := len(w.workspace.Runs) == 0 && !w.removed
	return awaited || neverBegan, w.out.Flush()
}

// label names a run as it was first named, so that its events can be matched up.
func (w *watcher) label(key model.Key) string {
	if _, named := w.labels[key]; named {
		return w.labels[key]
	}
	settings := compare.New(w.workspace.Runs)
	for _, run := range w.workspace.Runs {
		if _, named := w.labels[run.Key]; !named {
			w.labels[run.Key] = settings.FullName(run)
		}
	}
	if _, named := w.labels[key]; !named {
		return key.Path
	}
	return w.labels[key]
}

type eventOutput struct {
	Time     string         `json:"time"`
	Run      string         `json:"run"`
	Path     string         `json:"path"`
	ID       report.AlertID `json:"id"`
	Severity string         `json:"severity"`
	Text     string         `json:"text"`
	Resolved bool           `json:"resolved"`
}

func (w *watcher) tell(event report.Event, now time.Time) error {
	if len(w.request.on) > 0 && !slices.Contains(w.request.on, string(event.ID)) {
		return nil
	}
	out := eventOutput{
		Time:     now.Format(time.RFC3339),
		Run:      w.label(event.Run),
		Path:     event.Run.Path,
		ID:       event.ID,
		Severity: event.Severity.String(),
		Text:     event.Text,
		Resolved: event.Resolved,
	}
	if event.Resolved {
		out.Text = "no longer: " + event.Text
	}
	line, err := jsonout.Encode(out, "")
	if err != nil {
		return err
	}
	w.hooks.run(out, line)
	if w.request.asJSON {
		_, err = w.out.WriteString(line)
		return err
	}
	state := out.Severity
	if event.Resolved {
		state = "resolved"
	}
	w.print(text.New(theme.Plain, fmt.Sprintf("%s  %s  %s [%s]  %s", now.Format(time.DateTime), out.Run, state, out.ID, out.Text)))
	return nil
}

// verdict fails if any run did.
func (w *watcher) verdict() error {
	if w.removed && len(w.workspace.Runs) == 0 {
		return errQuiet
	}
	for _, run := range w.workspace.Runs {
		r := w.reporter.Of(run, w.selection, time.Now())
		if r.Status == report.Stopped || r.Status == report.Crashed || r.Has(report.Stalled) {
			return errQuiet
		}
	}
	return nil
}
