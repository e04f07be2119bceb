package skydiscover

import (
	"math"
	"slices"
	"strings"

	"evoscope/ingest/internal/saved"
	"evoscope/model/edits"
	"evoscope/model/jsontree"
	"evoscope/model/lineage"
)

const (
	codeKey         = "solution"
	rewriteTemplate = "full_rewrite_user_message"
)

func rules() lineage.Rules {
	rules := saved.Rules()
	rules.Quoted = quotedCode
	rules.MayBeCopy = nil // amend marks every copy
	rules.OriginalOf = nil
	rules.OpensStart = isSeed
	return rules
}

// isSeed cannot go by a stub's generation: each island has its own copy of the seed, and EvoX counts none.
func isSeed(root *lineage.Program) bool {
	if root.Stub() {
		return root.BredFirst()
	}
	return !root.Migrant && root.Iteration <= 0 // with no initial program, later ones are written from scratch too
}

// quotedCode finds the first fenced block after the last heading of the parent.
func quotedCode(prompt string) (code, language string, found bool) {
	const heading = "\n# Current Solution\n"
	at := strings.LastIndex(prompt, heading)
	if at < 0 {
		return "", "", false
	}
	rest := prompt[at+len(heading)-1:]
	fence := strings.Index(rest, "\n```")
	if fence < 0 {
		return "", "", false
	}
	return edits.PromptCode("# Current Program" + rest[fence:])
}

// The fields that only SkyDiscover's programs have. All but the first are in their metadata.
const (
	contextKey    = "other_context_ids"
	seededKey     = "seeded_to_island"
	spawnedKey    = "seeded_to_spawned_island"
	migratedKey   = "migrated_to"
	mergeScoreKey = "merge_score_b"
)

func (r *run) dialect() saved.Dialect {
	return saved.Dialect{
		CodeKey:     codeKey,
		IslandsFile: "adaevolve_metadata.json",
		Quoted:      quotedCode,
		Extras:      []string{contextKey, seededKey, spawnedKey, migratedKey, mergeScoreKey},
		Amend: func(f *lineage.Fact, template string, extras jsontree.Value) {
			amend(f, template, extras)
			r.ids.add(f.ID, f.Parent)
		},
	}
}

func amend(f *lineage.Fact, template string, extras jsontree.Value) {
	for _, key := range []string{seededKey, spawnedKey, migratedKey} {
		island := extras.Get(key)
		f.Migrant = f.Migrant || island.Kind != jsontree.Null
		if number := island.Float(); number >= 0 && number < math.MaxInt32 {
			f.Island = int32(number)
		}
	}
	// openevolve_native fills an empty island with a copy of the best, which has nothing but that island.
	f.Migrant = f.Migrant || f.Parent != "" && f.Island != lineage.Unknown && template == "" && f.ParentMetrics == nil
	if f.Generation == 0 && f.Parent != "" && !f.Migrant {
		f.Generation = lineage.Unknown // most searches do not count
	}
	f.Metrics = withoutFinalTest(f.Metrics)

	var detail lineage.Detail
	if f.Detail != nil {
		detail = *f.Detail
	}
	switch {
	case template == rewriteTemplate:
		detail.Patch = "full"
	case strings.HasPrefix(template, "diff"):
		detail.Patch = "diff"
	}
	for i, id := range extras.Get(contextKey).Items {
		link := lineage.Link{ID: id.Text, Role: lineage.Inspiration}
		if i == 0 && extras.Get(mergeScoreKey).Kind != jsontree.Null {
			link.Role = lineage.SecondParent
			detail.Patch = "merge"
		}
		if link.ID != "" && !f.Migrant {
			detail.Links = append(detail.Links, link)
		}
	}
	if detail.Patch != "" || detail.Links != nil {
		f.Detail = &detail
	}
}

// withoutFinalTest drops the test_* metrics that a separate, last evaluation adds to the best program's.
func withoutFinalTest(metrics lineage.Metrics) lineage.Metrics {
	return slices.DeleteFunc(slices.Clone(metrics), func(m lineage.Metric) bool {
		name, isTest := strings.CutPrefix(m.Name, "test_")
		return isTest && slices.ContainsFunc(metrics, func(other lineage.Metric) bool { return other.Name == name })
	})
}
