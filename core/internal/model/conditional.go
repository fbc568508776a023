package model

import (
	"slices"

	"github.com/eta/eta/core/internal/history"
	"github.com/eta/eta/core/internal/portable"
)

// A run's class says how much the past can tell of it. Each class has its own mixture. A run's peers are the
// lane's runs of the same item or, if it has no name, those with the same tags.
const (
	// unseen is an item that no lane has run.
	unseen = iota
	// peerless is an item that only other lanes have run, or a new combination of tags.
	peerless
	withPeers
	classes
)

// peerSizes is the most peers that still lessen a copy's jitter. Chosen.
const peerSizes = 32

// conditional is the lane's model given the features of one set.
type conditional struct {
	model      *Model
	featureSet featureSet
	effects    effects
	// adjusted is nil for a class when no feature has an effect. Unseen items are kept apart, because
	// less is known of them and so more is left when the effects are taken out.
	adjusted [classes]*pool
	peers    map[string]*pool
	// peerSteps measures the steps from each run to its next peer.
	peerSteps  spreadMeter
	peerSpread float64
	peerNoise  [peerSizes + 1]*noise
	// memberships has an entry for each past run.
	memberships []membership
	mixtures    [classes]*mixture
}

// membership is a past run's class when it ran, and the pool of peers that it joined, if any.
type membership struct {
	class int
	peers *pool
}

func (m *Model) predictNamed(evidence Evidence) *Prediction {
	f := m.describe()
	known := f.featureSetOf(evidence)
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
	if c.featureSet.named && !p.seen {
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

func (m *Model) conditionalOn(known featureSet) *conditional {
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

func (m *Model) newConditional(known featureSet) *conditional {
	f := m.features
	c := &conditional{model: m, featureSet: known, effects: fitEffects(f, known), peers: map[string]*pool{}}
	c.memberships = make([]membership, len(f.past))
	for i, run := range f.past {
		c.memberships[i] = c.classify(run)
	}
	c.peerSpread = c.peerSteps.spread(min(priorPeerSpread, m.lane.spread))
	if c.effects.any() {
		c.fillAdjusted()
	}
	return c
}

// classify finds a past run's class, and adds the run to its peers.
func (c *conditional) classify(run observation) membership {
	f := c.model.features
	var tags tagValues
	if !c.featureSet.named {
		tags = f.values(run.run.Tags)
	}
	member := membership{class: peerless, peers: c.poolOfPeers(run.run.Item, tags)}
	if _, elsewhere := f.otherLanes.effects[run.run.Item]; c.featureSet.named && !elsewhere {
		member.class = unseen
	}
	if member.peers == nil {
		return member
	}
	if earlier := member.peers.past; len(earlier) > 0 {
		member.class = withPeers
		c.peerSteps.add(run.log - earlier[len(earlier)-1].log)
	}
	member.peers.past = append(member.peers.past, run)
	return member
}

func (c *conditional) poolOfPeers(item string, tags tagValues) *pool {
	key := c.featureSet.peerKey(item, tags)
	if key != "" && c.peers[key] == nil {
		c.peers[key] = c.model.newPool(nil)
	}
	return c.peers[key]
}

// peersOf gives a coming run's peers, with their noise. How far two peers differ is learned from all of
// the lane's, so one run of an item is enough to predict the next.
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
		if c.memberships[i].class == unseen {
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
		// No item has been run both here and elsewhere, so the lane's baseline is taken from its usual run.
		usual := assumed(portable.Exp(meanLog(lane.past)))
		c.adjusted[peerless] = c.newAdjusted([]observation{usual}, priorSpread)
	}
}

func (c *conditional) newAdjusted(past []observation, prior float64) *pool {
	if len(past) == 0 {
		return nil
	}
	adjusted := c.model.newPool(history.Newest(past, memory))
	scales := scalesFor(spreadOf(adjusted.past, prior), float64(len(adjusted.past)))
	scales.shift *= unexplainedShift
	adjusted.noise = c.model.newNoise(scales)
	return adjusted
}

// mixture weighs the pools by how well each predicted the latest runs of a class.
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
	if class == withPeers && c.featureSet.named && c.model.history.Repeats {
		// In a sorted batch the latest runs predict the next as well as its peers do, but not those further on.
		pools = [poolKinds]float64{peerPool: 1}
	}
	var trials []trial
	for i, member := range slices.Backward(c.memberships) {
		if len(trials) == fitRuns {
			break
		}
		if member.class != class {
			continue
		}
		if tried, known := c.try(i); known {
			trials = append(trials, tried)
		}
	}
	c.mixtures[class] = fitMixture(priorWeights(pools, 0), trials)
	return c.mixtures[class]
}

// try tests each pool on a past run. A pool that was still empty gets the same score as the lane's.
func (c *conditional) try(index int) (tried trial, known bool) {
	m := c.model
	run := m.features.past[index]
	member := c.memberships[index]
	tried, known = m.tryOnLane(run, nil)
	if !known {
		return tried, false
	}
	for _, kind := range []int{adjustedPool, peerPool} {
		tried.density[kind] = tried.density[lanePool]
		tried.shorter[kind] = tried.shorter[lanePool]
	}
	if adjusted := c.adjusted[member.class]; adjusted != nil {
		with := reference{kind: adjustedPool, before: adjusted.before(run), spread: adjusted.spread}
		if len(with.before) > 0 {
			tried.compare(run.less(c.effects.past[index]), with, m.lane.spread)
		}
	}
	if member.class == withPeers {
		with := reference{kind: peerPool, before: member.peers.before(run), spread: c.peerSpread}
		if len(with.before) > 0 {
			tried.compare(run, with, m.lane.spread)
		}
	}
	return tried, true
}
