package invented

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/eta/eta/hostabi"
)

// All chosen.
const (
	// A failed run stops early, after this share of its length.
	failureLengthShare = 0.5
	// A straggler is slower by a Pareto factor of at least 2, with this index.
	stragglerTailIndex = 1.5
	// driftCorrelation is the AR(1) coefficient of the drift, from one run to the next.
	driftCorrelation = 0.85
	// regimeChangeChance is the chance, after each run, that the regime is drawn afresh.
	regimeChangeChance = 1.0 / 50
)

// Recipe is one sort of lane. Lengths are log-normal, and each spread is a standard deviation of their log.
type Recipe struct {
	Name string

	// Each lane draws its own spread from this range.
	leastSpread, mostSpread float64
	failureChance           float64
	stragglerChance         float64
	driftSpread             float64
	regimeSpread            float64
	// items are run in order, over and over. They are the same work in every lane.
	items []item
}

type item struct {
	name      string
	tags      hostabi.Tags
	logFactor float64
}

// Recipes gives every sort of lane.
func Recipes() []*Recipe {
	random := rand.New(rand.NewPCG(1, 1))
	return []*Recipe{
		{Name: "very steady", leastSpread: 0.01, mostSpread: 0.02},
		{Name: "ordinary", leastSpread: 0.2, mostSpread: 0.8, failureChance: 0.1},
		{Name: "heavy-tailed", leastSpread: 0.4, mostSpread: 0.6, stragglerChance: 0.15},
		{Name: "streaky", leastSpread: 0.2, mostSpread: 0.3, driftSpread: 0.4},
		{Name: "change of pace", leastSpread: 0.2, mostSpread: 0.3, regimeSpread: 0.6},
		{Name: "named items", leastSpread: 0.1, mostSpread: 0.3, items: unevenItems(random)},
		{Name: "useful tags", leastSpread: 0.1, mostSpread: 0.3, items: sizedItems(random)},
		{Name: "useless names", leastSpread: 0.2, mostSpread: 0.8, items: equalItems(random)},
	}
}

// Named reports whether runs have a name or tags.
func (r *Recipe) Named() bool { return len(r.items) > 0 }

// unevenItems are told apart only by name.
func unevenItems(random *rand.Rand) []item {
	items := make([]item, 40)
	for i := range items {
		items[i] = item{name: fmt.Sprint("task-", i), logFactor: 1.2 * random.NormFloat64()}
	}
	return items
}

// sizedItems have no names. A run's length is in proportion to its frames, and three times that at high quality.
func sizedItems(random *rand.Rand) []item {
	items := make([]item, 500)
	for i := range items {
		frames, quality := drawTags(random)
		items[i] = item{tags: tags(frames, quality), logFactor: math.Log(frames / usualFrames)}
		if quality == "high" {
			items[i].logFactor += math.Log(3)
		}
	}
	return items
}

// equalItems have names and tags that say nothing of their length.
func equalItems(random *rand.Rand) []item {
	items := make([]item, 70)
	for i := range items {
		items[i] = item{name: fmt.Sprint("task-", i), tags: tags(drawTags(random))}
	}
	return items
}

const usualFrames = 240

func drawTags(random *rand.Rand) (frames float64, quality string) {
	frames = math.Ceil(usualFrames * math.Exp(0.7*random.NormFloat64()))
	return frames, []string{"draft", "normal", "high"}[random.IntN(3)]
}

func tags(frames float64, quality string) hostabi.Tags {
	made, err := hostabi.NewTags(map[string]any{"frames": frames, "quality": quality})
	if err != nil {
		panic(err) // a finite number and a word are always tags
	}
	return made
}
