package model

// Every constant in this file was measured: tuned on real traces (docs/accuracy.md). The loss is flat around each.

// A pool's spread is the mean step in log length from one run to the next.
const (
	// Each older step counts stepDecay less.
	stepDecay = 0.075
	// Before there are steps the spread is priorSpread, or priorPeerSpread between two runs of one item.
	priorSpread     = 0.47
	priorPeerSpread = 0.15
	// The prior counts as priorSteps steps, and fades over priorFade runs.
	priorSteps = 2.0
	priorFade  = 16.0
	// Until then the spread seen is raised by this share of the prior.
	chanceLikeness = 0.1
)

// A mixture's weights are fitted to kernel densities.
const (
	// The kernel's bandwidth is a share of the spread, and more in a small pool.
	kernelShare    = 0.17
	kernelOverRuns = 0.5
	// A run with the other outcome is otherOutcome as alike.
	otherOutcome = 0.23
	// Nothing is less likely than leastLikelihood, so an outlier favours no source.
	leastLikelihood = 0.005
	// Each older run counts fitDecay less, and the prior weights count as priorWeightRuns runs.
	fitDecay        = 0.012
	priorWeightRuns = 3.4
	// The prior weights of a pool's windows, and of the lane's cycle.
	priorLast1  = 0.12
	priorLast4  = 0.21
	priorLast16 = 0.37
	priorLast64 = 0.09
	priorAll    = 0.18
	priorCycle  = 0.2
	// The prior weights of the other two pools, where the lane's is 1.
	priorAdjusted = 9.0
	priorPeers    = 18.0
	// lagStays is the chance that a cycle's lag is the same for the next run.
	lagStays = 0.65
)

// Noise stands for what the past cannot show.
const (
	// A copy differs from its original by this share of the spread, over the pool's size.
	jitterOverRuns = 0.22
	// The scales below shrink with the spread, and are half of what they say at halfNoiseSpread.
	halfNoiseSpread = 0.25
	// A run is novel, unlike any so far, with the chance concentration / (runs + 1), as in a Dirichlet
	// process, plus novelOverWindow / (the window's size): a lane that only its last runs predict keeps
	// changing. A novel run can be further above its original than below.
	concentration   = 1.8
	novelOverWindow = 0.1
	novelScale      = 1.0
	novelSkew       = 0.09
	// A whole path is faster or slower than the past, and more so when the past is short.
	shiftScale    = 0.11
	shiftOverRuns = 0.5
	// A lane that goes in streaks shifts further, by this share of the distance between its streaks.
	streakShift = 0.4
	// Names and tags explain part of such shifts, and leave this share.
	unexplainedShift = 0.6
	// A run in progress can outlast everything seen, however steady the lane. This much of the chance goes
	// to a wide distribution of this scale, which decides the forecast once the rest is ruled out.
	outlastChance = 0.006
	outlastScale  = 0.5
)

// A run sometimes has an outcome of its own, at the lane's long-run rate, so that a streak can end.
const (
	independentChance   = 0.15
	independentOverRuns = 0.9
	// That rate starts from priorRate, which counts as priorRateRuns runs.
	priorRate     = 0.78
	priorRateRuns = 10.0
	// Where nothing has succeeded yet, a success takes this many times as long as the failures did.
	successOverFailure = 1.5
)
