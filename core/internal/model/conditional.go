package model

import (
	"slices"

	"github.com/eta/eta/core/internal/portable"
)

// How much the past says of a run. Each class has its own mixture.
const (
	// unseen is an item that no lane has run.
	unseen = iota
	// peerless is an item that only other lanes have run, or a new combination of tags.
	peerless
	withPeers
	classes
)

// peerSizes is the most peers that still lessen a copy's jitter.
const peerSizes = 32

// conditional is the lane's model given the features of one shape.
type conditional struct {
	model   *Model
	shape   shape
	effects effects
	// adjusted is nil for a class when no feature has an effect. Unseen items are kept apart, because
	// less is known of them and so more is left when the effects are taken out.
	adjusted [classes]*pool
	peers    map[string]*pool
	// peerSteps measures the steps from each run to its next peer.
	peerSteps  spreadMeter
	peerSpread float64
	peerNoise  [peerSizes + 1]*noise
	// placed says where each past run stands.
	placed   []placement
	mixtures [classes]*mixture
}

type placement struct {
	class int
	peers *pool
}

func (m *Model) predictNamed(evidence Evidence) *Prediction {
	f := m.describe()
	known := f.shapeOf(evidence)
	if known.isEmpty() {
		return m.unnamed
	}
	c := m.conditionalOn(known)
	tags := f.values(evidence.Tags)
	p := m.newPrediction()
	p.named = known.named
	p.seen = f.seen(evidence.Item)
	p.effect = portable.Exp(c.effects.on(evidence.Item, tags))
	if p.seen && m.history.Length == 0 {
		// Other items that run long say nothing against its own past.
		p.scale = 1
	}
	class := peerless
	if c.shape.named && !p.seen {
		class = unseen
	}
	p.pools[adjustedPool] = c.adjusted[class]
	p.pools[peerPool] = c.peersOf(evidence.Item, tags)
	p.withoutPeers = c.mixture(class)
	p.withPeers = c.mixture(withPeers)
	// A run that has no peers yet may get some on a path, and then needs the pools that go with them.
	if p.hasPeers() || p.pools[adjustedPool] == nil {
		p.pools[adjustedPool] = c.adjusted[withPeers]
	}
	return p
}

func (m *Model) conditionalOn(known shape) *conditional {
	f := m.features
	if c := f.conditionals[known.key()]; c != nil {
		return c
	}
	if len(f.conditionals) < mostConditionals {
		f.latest = m.newConditional(known)
		f.conditionals[known.key()] = f.latest
	}
	return f.latest
}

func (m *Model) newConditional(known shape) *conditional {
	f := m.features
	c := &conditional{model: m, shape: known, effects: fitEffects(f, known), peers: map[string]*pool{}}
	c.placed = make([]placement, len(f.past))
	for i, run := range f.past {
		c.placed[i] = c.place(run)
	}
	c.peerSpread = c.peerSteps.spread(min(priorPeerSpread, m.lane.spread))
	if c.effects.any() {
		c.fillAdjusted()
	}
	return c
}

// place adds a past run to its peers.
func (c *conditional) place(run observation) placement {
	f := c.model.features
	var tags tagValues
	if !c.shape.named {
		tags = f.values(run.run.Tags)
	}
	at := placement{class: peerless, peers: c.poolOfPeers(run.run.Item, tags)}
	if _, elsewhere := f.otherLanes.effects[run.run.Item]; c.shape.named && !elsewhere {
		at.class = unseen
	}
	if at.peers == nil {
		return at
	}
	if earlier := at.peers.past; len(earlier) > 0 {
		at.class = withPeers
		c.peerSteps.add(run.log - earlier[len(earlier)-1].log)
	}
	at.peers.past = append(at.peers.past, run)
	return at
}

func (c *conditional) poolOfPeers(item string, tags tagValues) *pool {
	key := c.shape.peerKey(item, tags)
	if key != "" && c.peers[key] == nil {
		c.peers[key] = c.model.newPool(nil)
	}
	return c.peers[key]
}

// peersOf gives a coming run's peers, with their noise. How far two peers differ is learned from all of
// the lane's, so an item that has run once is no stranger.
func (c *conditional) peersOf(item string, tags tagValues) *pool {
	peers := c.poolOfPeers(item, tags)
	if peers == nil {
		return nil
	}
	size := min(max(len(peers.past), 1), peerSizes)
	if c.peerNoise[size] == nil {
		scales := scalesFor(c.peerSpread, float64(size+min(c.peerSteps.steps, memory)))
		scales.jitter = c.peerSpread * jitterOverRuns / float64(size)
		scales.shift *= unexplainedShift
		c.peerNoise[size] = c.model.newNoise(scales)
	}
	peers.noise = c.peerNoise[size]
	return peers
}

func (c *conditional) fillAdjusted() {
	var ofUnseen, ofSeen []observation
	for i, run := range c.model.features.past {
		if c.placed[i].class == unseen {
			ofUnseen = append(ofUnseen, run.less(c.effects.past[i]))
		} else {
			ofSeen = append(ofSeen, run.less(c.effects.past[i]))
		}
	}
	lane := c.model.lane
	c.adjusted[unseen] = c.newAdjusted(ofUnseen, lane.spread)
	c.adjusted[withPeers] = c.newAdjusted(ofSeen, min(priorSpread, lane.spread))
	c.adjusted[peerless] = c.adjusted[withPeers]
	if len(ofSeen) == 0 {
		// No item has been run both here and elsewhere, so the lane's pace is that of its usual run.
		usual := assumed(portable.Exp(meanLog(lane.past)))
		c.adjusted[peerless] = c.newAdjusted([]observation{usual}, priorSpread)
	}
}

func (c *conditional) newAdjusted(past []observation, prior float64) *pool {
	if len(past) == 0 {
		return nil
	}
	adjusted := c.model.newPool(newest(past, memory))
	scales := scalesFor(spreadOf(adjusted.past, prior), float64(len(adjusted.past)))
	scales.shift *= unexplainedShift
	adjusted.noise = c.model.newNoise(scales)
	return adjusted
}

// mixture weighs the pools by how well each foretold the latest runs of a class.
func (c *conditional) mixture(class int) *mixture {
	if c.mixtures[class] != nil {
		return c.mixtures[class]
	}
	pools := [poolKinds]float64{lanePool: 1}
	if c.adjusted[class] != nil {
		pools[adjustedPool] = priorAdjusted
	}
	if class == withPeers {
		pools[peerPool] = priorPeers
	}
	if class == withPeers && c.shape.named && c.model.history.Repeats {
		// In a sorted batch the latest runs foretell the next as well as its peers do, but not those further on.
		pools = [poolKinds]float64{peerPool: 1}
	}
	var trials []trial
	for i, at := range slices.Backward(c.placed) {
		if len(trials) == fitRuns {
			break
		}
		if at.class != class {
			continue
		}
		if tried, known := c.try(i); known {
			trials = append(trials, tried)
		}
	}
	c.mixtures[class] = fitMixture(priorWeights(pools, 0), trials)
	return c.mixtures[class]
}

// try sets a past run against each pool. One that was still empty did as well as the lane's.
func (c *conditional) try(index int) (tried trial, known bool) {
	m := c.model
	run := m.features.past[index]
	at := c.placed[index]
	tried, known = m.tryOnLane(run, nil)
	if !known {
		return tried, false
	}
	for _, kind := range []int{adjustedPool, peerPool} {
		tried.density[kind] = tried.density[lanePool]
		tried.shorter[kind] = tried.shorter[lanePool]
	}
	if adjusted := c.adjusted[at.class]; adjusted != nil {
		with := reference{kind: adjustedPool, before: adjusted.before(run), spread: adjusted.spread}
		if len(with.before) > 0 {
			tried.compare(run.less(c.effects.past[index]), with, m.lane.spread)
		}
	}
	if at.class == withPeers {
		with := reference{kind: peerPool, before: at.peers.before(run), spread: c.peerSpread}
		if len(with.before) > 0 {
			tried.compare(run, with, m.lane.spread)
		}
	}
	return tried, true
}
