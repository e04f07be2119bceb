package model

import (
	"evoscope/model/curves"
	"evoscope/model/jsontree"
	"evoscope/model/lineage"
)

type curvesHolder struct{}

func (curvesHolder) isIn(r *Run) bool { return r.Log != nil }

func (curvesHolder) addTo(r *Run) { r.Log = new(curves.Log) }

func (curvesHolder) settle(r *Run) { r.Log.Settle() }

func (curvesHolder) settings(r *Run) jsontree.Value { return r.Log.Header.Get("config") }

func (curvesHolder) stepName(r *Run) string { return r.Log.StepName() }

func (curvesHolder) panels(r *Run, _ *lineage.Start) []*curves.Panel { return r.Log.Panels() }

func (curvesHolder) subjects(*Run, *lineage.Start) []Subject { return nil }
