package ingest

import (
	"slices"
	"strings"

	"evoscope/ingest/alphaapollo"
	"evoscope/ingest/autoresearch"
	"evoscope/ingest/dumps"
	"evoscope/ingest/gepa"
	"evoscope/ingest/internal/source"
	"evoscope/ingest/metrics"
	"evoscope/ingest/mlflow"
	"evoscope/ingest/openevolve"
	"evoscope/ingest/shinka"
	"evoscope/ingest/skydiscover"
	"evoscope/ingest/tables"
	"evoscope/ingest/tensorboard"
	"evoscope/ingest/wandb"
	"evoscope/model"
)

// producers are asked in this order, the least particular last.
func producers(o Options) []source.Producer {
	return []source.Producer{
		autoresearch.New(),
		shinka.New(),
		gepa.New(),
		alphaapollo.New(),
		skydiscover.New(),
		openevolve.New(),
		wandb.New(),
		mlflow.New(),
		dumps.ForSearch(o.Sought),
		tensorboard.New(),
		tables.New(o.StepKey, o.Follow),
		metrics.New(o.StepKey),
	}
}

func descriptionsOf(all []source.Producer) map[model.Kind]*model.Producer {
	descriptions := map[model.Kind]*model.Producer{}
	for _, producer := range all {
		description := producer.Describe()
		descriptions[description.Kind] = description
	}
	return descriptions
}

// Readable names what can be read, as in "A, B and C".
func Readable() string {
	var titles []string
	for _, description := range descriptionsOf(producers(Options{})) {
		titles = append(titles, description.Title)
	}
	slices.Sort(titles)
	last := len(titles) - 1
	return strings.Join(titles[:last], ", ") + " and " + titles[last]
}
