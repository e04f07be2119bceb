package lineage

import (
	"slices"

	"evoscope/model/jsontree"
	"evoscope/model/secret"
)

// Secrets are masked as text enters a run, whichever producer sent it, so that no
// screen or command can forget to. Later would be too late: a key that has been
// cut or wrapped is no longer recognised. Code, prompts and responses stay as written.

// mask hides the secrets in a fact. What facts may share is replaced, not changed.
func (f *Fact) mask() {
	f.Metrics = f.Metrics.masked()
	f.ParentMetrics = f.ParentMetrics.masked()
	f.Detail = f.Detail.masked()
}

func (d *Detail) masked() *Detail {
	if d == nil {
		return nil
	}
	masked := *d
	masked.Failure = secret.MaskText(d.Failure)
	masked.Unranked = secret.MaskText(d.Unranked)
	if masked.Failure == d.Failure && masked.Unranked == d.Unranked {
		return d
	}
	return new(masked)
}

func (ms Metrics) masked() Metrics {
	cloned := false
	for i, m := range ms {
		if m.Other == nil {
			continue
		}
		value := secret.Masked(m.Value())
		if value.Equal(*m.Other) {
			continue
		}
		if !cloned {
			ms = slices.Clone(ms)
			cloned = true
		}
		ms[i].Field = &Field{Name: m.Name, Other: new(value)}
	}
	return ms
}

func (j Journal) masked() Journal {
	j.Failures = maskedFailures(j.Failures)
	j.Rejections = maskedFailures(j.Rejections)
	j.Ending.Reason = secret.MaskText(j.Ending.Reason)
	j.LastError.Text = secret.MaskText(j.LastError.Text)
	j.CostScope = secret.MaskText(j.CostScope)
	j.Ranking.Metric = secret.MaskText(j.Ranking.Metric)
	j.Refusal = secret.MaskText(j.Refusal)
	j.Settings = secret.Masked(j.Settings)
	j.Calls = slices.Clone(j.Calls)
	for i, call := range j.Calls {
		j.Calls[i].Trouble = secret.MaskText(call.Trouble)
	}
	crashes := make(map[string]string, len(j.Crashes))
	for id, cause := range j.Crashes {
		crashes[id] = secret.MaskText(cause)
	}
	j.Crashes = crashes
	return j
}

func maskedFailures(failures []Failure) []Failure {
	failures = slices.Clone(failures)
	for i, f := range failures {
		failures[i].Cause = secret.MaskText(f.Cause)
		if f.Proposal == nil {
			continue
		}
		if detail := f.Proposal.Detail.masked(); detail != f.Proposal.Detail {
			failures[i].Proposal = new(*f.Proposal)
			failures[i].Proposal.Detail = detail
		}
	}
	return failures
}

func (a Artifact) masked() Artifact {
	a.Text = secret.Masked(jsontree.Value{Kind: jsontree.String, Key: a.Name, Text: a.Text}).Text
	return a
}

// Masked returns a change with the keys hidden in the texts that a reason or a description may quote.
// It is for what will be cut into words, which must be masked first.
func (c *Change) Masked() *Change {
	var masker secret.Masker
	masked := *c
	for _, text := range []*string{
		&masked.Code.Text, &masked.ParentCode.Text, &masked.Response, &masked.Title, &masked.Description, &masked.Changes,
	} {
		*text = masker.Code(*text)
	}
	if masker.Tally().Keys == 0 {
		return c
	}
	masked.Edits = slices.Clone(c.Edits)
	for i, edit := range masked.Edits {
		masked.Edits[i].Search = masker.Code(edit.Search)
		masked.Edits[i].Replace = masker.Code(edit.Replace)
	}
	return &masked
}
