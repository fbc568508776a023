package model

import (
	"github.com/eta/eta/core/internal/portable"
	"github.com/eta/eta/hostabi"
)

// otherLanes says how long each item is, however fast its lane is: log length is taken to be a lane's
// effect plus an item's.
type otherLanes struct {
	effects map[string]float64
	// level is the log length of an item with no effect, in an average lane.
	level float64
}

func (o otherLanes) effectOf(item string, _ tagValues) (float64, bool) {
	effect, known := o.effects[item]
	return effect, known
}

// fitOtherLanes backfits the two effects in turn, because lanes may have run different items.
func fitOtherLanes(runs []hostabi.Run) otherLanes {
	// Chosen.
	const rounds = 4
	itemIndexes := map[string]int{}
	laneIndexes := map[string]int{}
	var logs []float64
	var items, lanes []int
	for i := range runs {
		run := &runs[i]
		if run.Item != "" && run.DurationSeconds > 0 {
			logs = append(logs, portable.Log(max(run.DurationSeconds, shortestLength)))
			items = append(items, indexOf(itemIndexes, run.Item))
			lanes = append(lanes, indexOf(laneIndexes, run.Lane))
		}
	}
	if len(logs) == 0 {
		return otherLanes{}
	}
	ofItem := groupEffects{ofRun: items, effects: make([]float64, len(itemIndexes))}
	ofLane := groupEffects{ofRun: lanes, effects: make([]float64, len(laneIndexes))}
	for range rounds {
		ofLane.refit(logs, ofItem)
		ofItem.refit(logs, ofLane)
	}
	fitted := otherLanes{effects: make(map[string]float64, len(itemIndexes)), level: mean(ofLane.effects)}
	for item, index := range itemIndexes {
		fitted.effects[item] = ofItem.effects[index]
	}
	return fitted
}

type groupEffects struct {
	ofRun   []int
	effects []float64
}

// refit makes each effect the mean of what the other effects leave of its runs.
func (g groupEffects) refit(logs []float64, other groupEffects) {
	counts := make([]float64, len(g.effects))
	clear(g.effects)
	for i, group := range g.ofRun {
		g.effects[group] += logs[i] - other.effects[other.ofRun[i]]
		counts[group]++
	}
	for group, count := range counts {
		g.effects[group] /= count
	}
}
