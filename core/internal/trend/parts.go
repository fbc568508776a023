package trend

import "math"

// All chosen.
const (
	// leastPart of a change makes the items' own lengths, or their mix, a cause of it.
	leastPart = 0.25
	// An item's own length is blamed only with blamedRuns on each side.
	blamedRuns = 3
)

// Parts splits a change of length in two, by Kitagawa's decomposition. Own and Mix add up to it.
type Parts struct {
	// Own comes from the items' own lengths, and Mix from which items run how often.
	Own, Mix float64
	// ByOwn and ByMix say which are large enough to be called a cause.
	ByOwn, ByMix bool
	// Compared counts the items that ran on both sides, and Moved those that went the way of Own.
	Compared, Moved int
}

// Masked reports whether a change of mix hides the change in the items' own lengths from Before and After.
func (c *Change) Masked() bool { return c.Parts != nil && !moved(c.Before, c.After, c.Rose) }

// decompose is nil when no item ran on both sides.
func (c *Change) decompose(items []Item) *Parts {
	var parts Parts
	var compared []Item
	for _, item := range items {
		own, _ := item.costs(c.Before)
		parts.Own += own
		if item.ShareBefore > 0 && item.ShareAfter > 0 {
			compared = append(compared, item)
		}
	}
	if len(compared) == 0 {
		return nil
	}
	parts.Compared = len(compared)
	for _, item := range compared {
		if moved(item.Before, item.After, parts.Own > 0) {
			parts.Moved++
		}
	}
	parts.Mix = c.After - c.Before - parts.Own
	whole := math.Abs(parts.Own) + math.Abs(parts.Mix)
	parts.ByOwn = math.Abs(parts.Own) >= leastPart*whole
	parts.ByMix = math.Abs(parts.Mix) >= leastPart*whole
	return &parts
}

// blame names the items behind a change of length. fewerRuns counts an item's runs on the side with fewer.
func (c *Change) blame(items []Item, fewerRuns func(name string) int) []Item {
	var suspects []Item
	for _, item := range items {
		own, mix := item.costs(c.Before)
		if !c.Parts.ByOwn || !moved(item.Before, item.After, c.Rose) || fewerRuns(item.Name) < blamedRuns {
			own = 0
		}
		if !c.Parts.ByMix || mix > 0 != c.Rose {
			mix = 0
		}
		item.Cost = own + mix
		item.ByMix = math.Abs(mix) > math.Abs(own)
		suspects = append(suspects, item)
	}
	if c.Rose {
		return costliest(suspects, max(c.Parts.Own, 0)+max(c.Parts.Mix, 0))
	}
	return costliest(suspects, min(c.Parts.Own, 0)+min(c.Parts.Mix, 0))
}

// costs is what an item adds to the lane's average by its own length, and by running more or less often.
func (i Item) costs(laneBefore float64) (own, mix float64) {
	before := i.Before
	if i.ShareBefore == 0 {
		before = i.After
	}
	return float64(i.ShareAfter * (i.After - before)), float64((i.ShareAfter - i.ShareBefore) * (before - laneBefore))
}
