package ideas

import (
	"strings"
	"sync"

	"evoscope/model/explain"
	"evoscope/model/lex"
)

// glossary is what is known of words before any run is read.
type glossary struct {
	// filler and plain hold stems, and the next two whole words.
	filler, plain, methods, devices map[string]bool
	techniques                      *phrase
}

// known is made on first use, so that commands without ideas do not pay for its stemming.
var known = sync.OnceValue(func() *glossary {
	return &glossary{
		filler:     lex.SetOf(fillerWords, explain.Stem),
		plain:      lex.SetOf(plainWords, explain.Stem),
		methods:    lex.SetOf(methodWords, singular),
		devices:    lex.SetOf(deviceWords, singular),
		techniques: readTechniques(),
	}
})

func singular(word string) string { return strings.TrimSuffix(word, "s") }

func isPlain(word stem) bool { return known().plain[word.Value()] }

// fillerWords are part of no idea's name: they praise or announce any change, or any variable
// might be called so. English stop words count too.
const fillerWords = `
	able accelerate accurate achieve across act actual add added additional address adjust advanced advantage aim alg algo algorithm allow
	almost alone along already also alternative always among analysis analyze another appear apply approach appropriate aren arg argument
	around arr array ask assume attempt aux available avg avoid aware away bad based basic become begin behind beside best better beyond bigger
	bit breakthrough buf bug build calc calculate call can cannot capture careful case cause change cheap check choose chosen classic clean
	cleaner clear closer cnt code combine come common compact complete comprehensive compute concise conservative consider consistent construct contain
	coq correct corresponding could count create critical crucial cur curr current custom data define depend derive describe design determine
	dict didn different directly disable doesn dominate done dramatic dtype due earlier easy edit effective efficient eight either elegant elem
	element eliminate else emphasize enable encourage enhance enough ensure entire err especially essential etc evaluate even every evolve
	example excellent excessive execute exist expect expected explain explicit exploit external extra extremely fall far faster fastest favor
	favour fewer find finer finish first five fix flexible focus follow found four fully function generate get give given go goal good great handle
	happen help helper higher highest highly however hurt idea identify idx ignore impl implement imply important improve include incorrect
	increase index indicate inefficient info inform init initial input inside insight inspired instead intelligent introduce invalid involve
	isn issue item just keep kept key kind know known kwargs larger largest last later lead lean least leave len less let leverage lightweight
	like likely list little longer look lowest made main maintain make manage management many massive mathlib max maximize maximum may maybe
	meet mention might mild min minimize minimum missing moderate modify much must name narrower near necessary need never new next note notice
	novel now np nuanced num number obj obtain often ok old one onto opportunity optimal optimistic optimize original others otherwise out
	output outside overall param parameter per perform pick place please poor portion possible potential prefer present prev prevent previous
	primary principle prior prioritize problem proceed produce program progress promising proper propose proven provide ptr pure put python
	quite rather really reason recognize redundant refer refine regress relevant reliable rely remain remember remove repeated replace
	represent requested require res restore result ret retain return revert richer room run said satisfy say scheme second see seem self
	sensible separate serve seven several shall sharper shorter show significant similar simple simpler simplify since six size slight slower smaller
	smallest solution solve sophisticated specific standard std steeper stick still str strategic strategy streamlined stronger stuck
	suboptimal suffer suggest sum superior supply support sure surgical systematic take technique tell temp tend theoretical therefore thing
	think thorough though throughout thus tighter tmp todo together total toward train treat true truly try type typical uint unchanged unknown
	unless unlike unnecessary unsupported unused update upgrade upon us usage use useful usual util val value var variable various vary vec
	version via wait want wasn waste way weaker well whether whose wider winning within without won work worse worst would wrong yet yield`

// plainWords are too common in programs to name an idea alone, as "search" is. Beside another they may: "frontier search".
const plainWords = `
	abc abs accept access action adaptive agent aggressive alpha analytical answer api append appendleft apply approximate arange area argmax
	argmin argparse argsort arrange asarray astype asyncio attribute average axis back backward balance base beta bias block body bonus bool
	boost bottom bound boundary box buffer bytes candidate capacity cast ceil cell center central centre cfg choice clamp clear clip clock
	close coefficient coeffs cold collections column compare compatibility component concatenate condition config configuration
	consideration constant constraint construction context control convergence convert convolve coordinate copy core cos cost counter cout crossover
	cumsum curve dataclass datetime decrease deepcopy default defaultdict degree delta dense density depth deque description detect detection
	deterministic dictionary diff difference dimension direction dist distance distribution diverse document domain dot double dynamic early
	edge emplace empty end enforce enforcement entry enum enumerate eps epsilon equal equation erase error estimate estimation eval event exact
	exceed exception exp expand explanation explore extend extract factor fail failure fallback fast feasible feature field file fill filter
	final fine finite fit fitness flag flat flatten float floor form format forward frac fraction free freq frequency frequent full
	fun functools gamma gap general geometric getattr global grid group grow growth guess guideline half hard hasattr hashlib head heavy height
	heuristic high history hit horizontal hot hybrid hypot incoming inf initialization inner insert instruction int interior internal interval
	isfinite isinstance isnan iter iterate iteration iterator itertools jac join joint json kernel label lambda large layer layout left length
	level life light limit linalg line linear linspace load local log logic long loop low lower map margin mark mask match math matrix mean
	measure mechanism medium message meta metadata method metric middle miss mode model module move multi multiple multiplier nan ndarray
	negative newest node noise non norm normal normalize numpy object objective observation offset oldest ones operation option optional order
	ordered outer pack pad pair part partial pass path pathlib pattern peek penalty performance phase placement plain plane point policy pop
	popitem popleft pos position positive post power pre precise precision prediction prepare preserve print printf priority process product
	public push pydantic quality question quick radius rand randint random range rate ratio ravel raw read real recency recent record reduce
	reduction ref refinement region register relative repeat report request reset reshape resident resize resolution response right robust
	round row rule runtime safe sample save scale scipy score search seed select selection sequence series set setdefault setup shape shift
	short side sigma sign signal simulate sin single sizeof skip slice slow small smart smooth soft solver sort source space spacing
	special split sqrt square squeeze stable stack stage stale start state static statistic status step stop store strict stride string strong
	structure stub style sub subject success surround sys system table tail target task term test text theta three threshold tie tight time
	timestamp tiny tol tolerance top touch traceback track transform trial trim triple trust tune tuple two typing uniform unique unit
	unordered upper user uuid valid validate vector verify vertical victim view vstack wall warnings weight width window word write zero zip`

// methodWords are nouns for a way of doing something. A phrase that ends in one, such as "friction compensation",
// names a method, where "cart friction" names only a thing.
const methodWords = `
	acceleration admission aggregation aging alignment allocation amortization anonymization approximation arrangement augmentation
	averaging backfilling balancing batching binning blending bonus boost bootstrapping bucketing buffering bypass caching calibration capping
	cascade checkpointing chunking clamping classifier clipping clustering coarsening compaction compensation compression consensus
	consolidation construction controller cooling correction coupling curriculum damping debiasing decay decomposition deduplication
	deinterleaving demotion denoising descent detection diffusion discounting discretization distillation diversification embedding encoding
	ensemble enumeration estimation expansion exploration extrapolation factorization fallback feedback filter gating grouping hashing
	heuristic imputation indexing inflation initialization injection inlining insertion interleaving interpolation invalidation jitter kicks
	lattice layout linearization masking matching merging migration mirroring mixing modulation momentum mutation normalization ordering
	packing padding parallelization partitioning penalty perturbation pipelining placement polishing pooling preallocation precomputation
	preconditioning prediction prefetching preprocessing probing projection promotion propagation protocol pruning quantization randomization
	ranking reallocation rebalancing reconciliation redaction redistribution refinement reflection regularization reheating reinsertion
	relaxation relocation reordering repair replication resampling rescaling retry reversal reweighting rollout rotation rounding routing
	sampling scaling scheduling scoring search seeding segmentation selection sharding shrinking shuffling smoothing snapping sorting
	speculation spiral stacking staggering subsampling substitution swaps symmetry thresholding throttling tiling transposition truncation
	voting weighting winsorizing`

// deviceWords are nouns for something that a program may be given, such as "blocker templates". Variables are called so
// too, so a phrase that ends in one counts only where the model also speaks of it.
const deviceWords = `
	bound buffer cache controller counter curve detector estimator feature fit graph grid guard kernel loss metric move operator pattern policy
	predictor queue rule schedule signature sketch table template term threshold tolerance tree window`
