package model

// The constants that were tuned on real traces (docs/accuracy.md). The loss is flat around each.
const (
	// A pool's spread is the mean step in log length from one run to the next. Each older step counts
	// stepDecay less. Before there are steps it is priorSpread, which counts as priorSteps of them and
	// fades over priorFade runs, so that a steady lane gets a narrow range.
	stepDecay      = 0.075
	priorSpread    = 0.47
	priorSteps     = 2.0
	chanceLikeness = 0.1
	priorFade      = 16.0
	// priorPeerSpread is the same for two runs of one item.
	priorPeerSpread = 0.25

	// The kernel's width is a share of the spread, and more in a small pool.
	kernelShare    = 0.12
	kernelOverRuns = 0.5
	// A run with the other outcome is otherOutcome as alike, and nothing is less likely than leastLikelihood.
	otherOutcome    = 0.23
	leastLikelihood = 0.005
	// Each older run counts fitDecay less in the fit, and the prior weights count as priorWeightRuns runs.
	fitDecay        = 0.012
	priorWeightRuns = 3.4
	// The prior weights of the windows.
	priorLast1  = 0.12
	priorLast4  = 0.21
	priorLast16 = 0.37
	priorLast64 = 0.09
	priorAll    = 0.18
	// The prior weights of the other two pools, where the lane's is 1.
	priorAdjusted = 6.0
	priorPeers    = 18.0

	// The prior weight of a cycle in the lane's runs, the chance that its lag stays from one run to the
	// next, and the width of the kernel that it is followed by.
	priorCycle       = 0.15
	lagStays         = 0.65
	cycleKernelShare = 0.25
	peerKernel       = 1.6

	// A copy differs from its original by a share of the spread over the pool's size.
	jitterOverRuns = 0.28
	// Noise grows with the spread, and has half its greatest scale at halfNoiseSpread.
	halfNoiseSpread = 0.25
	hill            = 1.3
	// A run is novel, unlike any so far, with the chance concentration / (runs + 1), as in a Dirichlet
	// process, plus novelOverWindow / (the window's size): a lane that only its last runs foretell keeps
	// changing. A novel run is more often longer than shorter.
	concentration   = 1.8
	novelOverWindow = 0.1
	novelScale      = 1.0
	novelSkew       = 0.12
	// A whole future is faster or slower than the past, and more so when the past is short.
	shiftScale    = 0.12
	shiftOverRuns = 0.5
	// Names and tags explain part of such shifts, and leave this share.
	explainedShift = 0.6

	// A run sometimes ignores its original's outcome and succeeds at the lane's rate, so that a streak can
	// end. That rate starts from priorRate, which counts as priorRateRuns runs.
	freshChance   = 0.2
	freshOverRuns = 0.9
	priorRate     = 0.78
	priorRateRuns = 10.0
	// Where nothing has succeeded yet, a success takes this many times as long as the failures did.
	successOverFailure = 2.0

	// A run in progress can outlast everything seen, however steady the lane. This much of the chance goes
	// to a wide distribution of this scale, which decides the forecast once the rest is ruled out.
	outlastChance = 0.006
	outlastScale  = 0.47
)
