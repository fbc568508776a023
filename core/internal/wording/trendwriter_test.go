package wording

import (
	"testing"

	"github.com/eta/eta/core/internal/trend"
)

// changeOf is a change on December 1, 2026, against some days before.
func changeOf(before, after float64, daysBefore int) *trend.Change {
	since := noon.AddDate(0, 0, -35)
	return &trend.Change{From: since.AddDate(0, 0, -daysBefore), Since: since, Before: before, After: after, Rose: after > before}
}

func TestAChangeOfLength(t *testing.T) {
	masked := changeOf(10*minute, 10*minute, 120)
	masked.Rose = true
	masked.Parts = &trend.Parts{Own: 4 * minute, Mix: -4 * minute, ByOwn: true, ByMix: true}
	for want, change := range map[string]*trend.Change{
		"Slower since about Dec 1, 2026: typically 15 min, up from 10 min in the 10 days before.":              changeOf(600, 900, 10),
		"Faster since about Dec 1, 2026: typically 4 min, 25 s less than it was in the 4 weeks before.":        changeOf(255, 230, 28),
		"Slower since about Dec 1, 2026: the same items average 10 min, up from 6 min in the 4 months before.": masked,
	} {
		found := trend.Trend{Length: trend.Finding{Tested: true, Change: change}}
		wantText(t, trendWriter{found, noon}.length().Text, want)
	}
}

func TestTheCauseOfAChange(t *testing.T) {
	for want, parts := range map[string]trend.Parts{
		"The cause is the mix of items, not their own lengths.": {ByMix: true},
		"The cause is the items' own lengths, not their mix.":   {ByOwn: true, Compared: 5},
		"Every item takes less time.":                           {ByOwn: true, Own: -1, Compared: 5, Moved: 5},
		"1 of 5 items takes longer.":                            {ByOwn: true, Own: 1, Compared: 5, Moved: 1},
	} {
		wantText(t, causeOfChange(parts), want)
	}
	both := trend.Parts{ByOwn: true, ByMix: true, Own: 30, Mix: -10}
	wantText(t, causeOfChange(both), "The items' own lengths add 30 s a run, and a different mix of items saves 10 s.")
}

func TestAnItemsPartInAChange(t *testing.T) {
	added := trend.Item{After: 40, ShareAfter: 0.1, Cost: 4}
	wantText(t, lengthCost(added), "new, and takes 40 s; adds 4 s to the average")
	gone := trend.Item{Before: 40, ShareBefore: 0.1, Cost: -4}
	wantText(t, lengthCost(gone), "gone, and took 40 s; takes 4 s off the average")
	commoner := trend.Item{Before: 40, After: 40, ShareBefore: 0.1, ShareAfter: 0.3, Cost: 8, ByMix: true}
	wantText(t, lengthCost(commoner), "takes 40 s and is 30% of runs, up from 10%; adds 8 s to the average")
	flaky := trend.Item{After: 0.5, ShareAfter: 0.1, Cost: 6}
	wantText(t, failureCost(flaky), "new, and 50% succeed; 6 more failures")
}

func TestAChangeOfReliability(t *testing.T) {
	found := trend.Trend{Reliability: trend.Finding{Tested: true, Change: changeOf(0.7, 0.9, 21)}}
	finding := trendWriter{found, noon}.reliability()
	wantText(t, finding.Verdict, "more_reliable")
	wantLines(t, finding.Lines(), "More reliable since about Dec 1, 2026: 90% succeed, up from 70% in the 3 weeks before.")
}

func TestTooFewDaysIsSaidOnce(t *testing.T) {
	findings := trendWriter{trend.Trend{}, noon}.write().Findings()
	if len(findings) != 1 {
		t.Fatalf("%d findings, want 1", len(findings))
	}
	wantLines(t, findings[0].Lines(), "A trend needs runs on 8 different days.")
}
