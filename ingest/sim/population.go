package sim

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"evoscope/ingest/sim/internal/common"
	"evoscope/ingest/sim/internal/py"
)

const (
	islandCount    = 3
	populationSize = 24
	featureBins    = 5
	archiveSize    = 8
)

// population is OpenEvolve's database: islands, each with a MAP-Elites grid.
type population struct {
	alive     []*program // best first; the older of two equals comes first
	grids     [islandCount][featureBins][featureBins]*program
	low, high [2]float64 // the range seen of each feature
}

func newPopulation() *population {
	inf := math.Inf(1)
	return &population{low: [2]float64{inf, inf}, high: [2]float64{-inf, -inf}}
}

func (db *population) best() *program { return db.alive[0] }

// ranked returns an island's working programs, best first.
func (db *population) ranked(island int) []*program {
	return slices.DeleteFunc(slices.Clone(db.alive), func(p *program) bool { return p.island != island || p.failed() })
}

// add admits p, evicts a program if that makes too many, and returns the cell
// that p won, if any.
func (db *population) add(p *program) (cell [2]int, won bool) {
	if !p.failed() {
		for k, v := range p.features {
			db.low[k], db.high[k] = min(db.low[k], v), max(db.high[k], v)
			cell[k] = featureBins / 2
			if span := db.high[k] - db.low[k]; span > 0 {
				cell[k] = min(int((v-db.low[k])/span*featureBins), featureBins-1)
			}
		}
		holder := &db.grids[p.island][cell[0]][cell[1]]
		if won = *holder == nil || p.score > (*holder).score; won {
			*holder = p
		}
	}
	db.alive = append(db.alive, p)
	slices.SortStableFunc(db.alive, func(a, b *program) int { return cmp.Compare(b.score, a.score) })
	if len(db.alive) > populationSize {
		db.evict(p)
	}
	return cell, won
}

// evict removes the worst program that holds no cell, or else the worst of all,
// but never the newcomer.
func (db *population) evict(newcomer *program) {
	var victim *program
	for _, p := range slices.Backward(db.alive[1:]) {
		if p == newcomer {
			continue
		}
		if db.cellOf(p) == nil {
			victim = p
			break
		}
		victim = cmp.Or(victim, p)
	}
	if cell := db.cellOf(victim); cell != nil {
		*cell = nil
	}
	db.alive = slices.DeleteFunc(db.alive, func(p *program) bool { return p == victim })
}

func (db *population) cellOf(p *program) **program {
	for x := range featureBins {
		if y := slices.Index(db.grids[p.island][x][:], p); y >= 0 {
			return &db.grids[p.island][x][y]
		}
	}
	return nil
}

// parent mostly exploits an island's leader and sometimes explores. An empty
// island starts from the best program anywhere.
func (db *population) parent(rng *rand.Rand, island int) *program {
	ranked := db.ranked(island)
	switch roll := rng.Float64(); {
	case len(ranked) == 0:
		return db.best()
	case roll < 0.6:
		return ranked[0]
	case roll < 0.85:
		return common.Pick(rng, ranked[:min(3, len(ranked))])
	}
	return common.Pick(rng, ranked)
}

// metadata is the content of a checkpoint's metadata.json.
func (db *population) metadata(iteration int) py.Object {
	var maps, islands, leaders, generations, archive py.List
	for island, grid := range db.grids {
		cells, members := py.Object{}, py.List{}
		for x, column := range grid {
			for y, p := range column {
				if p != nil {
					cells = append(cells, fmt.Sprintf("%d-%d", x, y), p.id)
				}
			}
		}
		for _, p := range db.alive {
			if p.island == island {
				members = append(members, p.id)
			}
		}
		var leader any
		if len(members) > 0 {
			leader = members[0]
		}
		maps, islands, leaders = append(maps, cells), append(islands, members), append(leaders, leader)
		generations = append(generations, (iteration+islandCount-1-island)/islandCount)
	}
	for _, p := range db.alive[:min(archiveSize, len(db.alive))] {
		archive = append(archive, p.id)
	}
	var stats py.Object
	for k, name := range featureNames {
		var values py.List
		for _, p := range db.alive {
			if !p.failed() {
				values = append(values, p.features[k])
			}
		}
		stats = append(stats, name, py.Object{"min", db.low[k], "max", db.high[k], "values", values})
	}
	return py.Object{
		"island_feature_maps", maps, "islands", islands, "archive", archive,
		"best_program_id", db.best().id, "island_best_programs", leaders,
		"last_iteration", iteration, "current_island", iteration % islandCount, "island_generations", generations,
		"last_migration_generation", iteration / migrateEvery * migrateEvery / islandCount, "feature_stats", stats,
	}
}
