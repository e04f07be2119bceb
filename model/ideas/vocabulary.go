package ideas

import (
	"strings"

	"evoscope/model/explain"
)

// filler holds the words that are part of no idea's name: those that praise or announce
// any change, and those that any variable might be called. English stop words count too.
var filler = stemsOf(`
	able achieve across act actual add additional address adjust advanced advantage aim alg algo algorithm allow almost along already also
	alternative always among analysis another appear apply approach appropriate aren arg argument around arr array ask assume attempt aux
	available avg avoid aware away bad based basic become begin behind beside best better beyond bigger breakthrough buf bug calc calculate call
	can capture careful case cause change classic clean clear cnt code come common complete compute concise consider consistent contain correct
	could count create critical cur curr current custom data define depend derive describe design determine dict didn different directly doesn
	done dramatic dtype due easy edit effective efficient either elem element else emphasize enable encourage enhance enough ensure err
	especially etc even every evolve example excessive execute exist expect expected explain explicit exploit extra extremely fall far faster
	favor favour fewer find finer finish first fix focus follow found fully function get give given go goal good great handle happen help helper
	higher highest highly however idea idx ignore impl implement imply important improve include increase index indicate inefficient info
	initial input inside insight inspired instead introduce invalid isn issue item just keep kept key kind know known kwargs larger largest last
	later lead least leave len less let leverage like likely list little longer look lowest made main maintain make manage management many
	massive max maximum may maybe meet mention might mild min minimum missing moderate modify much must name narrower near necessary need never
	new next note novel now np num number obj obtain often ok old one optimal optimize original others otherwise out output outside overall
	param parameter per perform place please poor portion possible potential prefer prev previous primary principle prior problem produce
	program promising proper propose proven provide ptr pure put quite rather really reason relevant rely remain remember remove replace
	represent requested require res result ret return room run said satisfy say scheme second see seem self serve several shall shorter show
	significant similar simple simpler simplify since size slight slower smaller smallest solution sophisticated specific standard std still str
	strategy stronger suboptimal suffer suggest sum support sure take technique tell temp tend therefore thing think though thus tighter tmp
	todo total toward treat true try type typical uint unknown unless unsupported update upon us usage use useful usual util val value var
	variable various vary vec version via wait want wasn way weaker well whether whose wider within without won work worse worst would wrong yet`)

// plain holds the words that are too common in programs to name an idea alone, as "search" is. Beside another they may: "beam search".
var plain = stemsOf(`
	abs accept access action adaptive agent aggressive alpha analytical answer api append appendleft apply approximate arange area argmax argmin
	argsort arrange asarray astype attribute average axis back backward balance base beta bias block body bonus bool boost bottom bound boundary
	box buffer build bytes candidate capacity cast ceil cell center central centre check choice choose clamp clear clip clock close coefficient
	coeffs cold collections column combine compare compatibility component concatenate condition config configuration constant constraint
	construct control convergence convert convolve coordinate copy core cos cost counter cout cumsum curve decrease deepcopy default defaultdict
	degree delta dense density depth deque detect dictionary diff difference dimension direction dist distance distribution diverse document dot
	double dynamic early edge emplace empty end enforce enforcement entry enumerate eps epsilon equal equation erase error estimate eval
	evaluate event exact exceed exception exp expand explanation explore extend extract factor fail failure fallback fast feasible feature field
	file fill filter final fine finite fit fitness flag flat flatten float floor form format forward four frac fraction free freq frequency
	frequent full fun functools gamma gap general generate geometric getattr global grid group grow growth guess half hard hasattr head heavy
	height high history hit horizontal hot hybrid hypot incoming inf init initialize inner insert int interior internal interval isfinite
	isinstance isnan iter iterate iteration iterator itertools jac join joint kernel label lambda large layer layout left length level life
	light limit linalg line linear linspace load local log logic long loop low lower map margin mark mask match math matrix maximize mean
	measure mechanism medium message meta metadata method metric middle minimize miss mode model module move multi multiple multiplier nan
	ndarray negative newest node noise non norm normal normalize numpy object objective offset oldest ones operation option optional order
	ordered outer pack pad pair part partial pass path pattern peek penalty performance phase pick placement plain plane point policy pop
	popitem popleft pos position positive post power pre precise precision prepare preserve prevent print printf priority process product public
	push quality question quick radius rand randint random range rate ratio ravel raw read real recency recent record reduce reduction ref
	refine region register relative repeat report request reset reshape resident resize resolution response right robust round row rule runtime
	safe sample save scale scipy score search seed select sequence series set setdefault setup shape shift short side sigma sign signal sin
	single sizeof skip slice slow small smart smooth soft solve solver sort source space spacing special split sqrt square squeeze stable stack
	stage stale start state static statistic status step stop store strict stride string strong structure style sub subject success surround
	system table tail target task term test text theta three threshold tie tight time timestamp tiny tol tolerance top touch track transform
	trial trim triple trust tune tuple two typing uniform unique unit unordered upper user valid validate vector verify vertical victim view
	vstack wall weight width window word write zero zip`)

func stemsOf(words string) map[string]bool {
	stems := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		stems[explain.Stem(word)] = true
	}
	return stems
}
