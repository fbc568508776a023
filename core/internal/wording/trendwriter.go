package wording

import (
	"fmt"
	"math"
	"time"

	"github.com/eta/eta/core/internal/trend"
)

// trendWriter words a trend. It leaves out the year of a date that is in now's.
type trendWriter struct {
	trend.Trend
	now time.Time
}

func (w trendWriter) write() *LaneTrend {
	written := &LaneTrend{Period: string(w.Unit), Measure: "typical", Length: w.length(), Reliability: w.reliability()}
	if w.Averaged {
		written.Measure = "average"
	}
	for _, period := range w.Periods {
		row := TrendPeriod{
			Start:       period.Start.Format(time.DateOnly),
			Label:       w.date(period.Start),
			Runs:        period.Runs,
			SuccessRate: roundRate(period.Rate),
		}
		if w.Unit == trend.Month {
			row.Label = period.Start.Format("Jan 2006")
		}
		if period.Seconds > 0 {
			row.RunSeconds = new(seconds(period.Seconds))
		}
		written.Periods = append(written.Periods, row)
	}
	return written
}

func (w trendWriter) date(date time.Time) string {
	if date.Year() == w.now.Year() {
		return date.Format("Jan 2")
	}
	return date.Format("Jan 2, 2006")
}

func (w trendWriter) unchanged(finding trend.Finding, measure, needs string) TrendFinding {
	if !finding.Tested {
		return TrendFinding{Verdict: tooFewDays, Text: fmt.Sprintf("%s on %d different days.", needs, 2*trend.FewestDays)}
	}
	return TrendFinding{Verdict: "steady", Text: fmt.Sprintf("No clear change in %s since %s.", measure, w.date(finding.From))}
}

func (w trendWriter) headline(what string, change *trend.Change, figures string) string {
	before := stretch(change.Since.Sub(change.From))
	return fmt.Sprintf("%s since about %s: %s in the %s before.", what, w.date(change.Since), figures, before)
}

// stretch writes a span of the calendar roughly.
func stretch(span time.Duration) string {
	const week = 7 * day
	switch length := span.Seconds(); {
	case length < 2*week:
		return count(whole(length/day), "day")
	case length < 3*month:
		return count(whole(length/week), "week")
	default:
		return count(whole(length/month), "month")
	}
}

func (w trendWriter) length() TrendFinding {
	change := w.Length.Change
	if change == nil {
		return w.unchanged(w.Length, "length", "A trend in length needs successful runs")
	}
	verdict := "faster"
	text := "Faster"
	if change.Rose {
		verdict = "slower"
		text = "Slower"
	}
	written := &TrendChange{
		Since:  change.Since.Format(time.DateOnly),
		Before: seconds(change.Before),
		After:  seconds(change.After),
		Items:  []TrendItem{},
	}
	if parts := change.Parts; parts != nil {
		written.OwnSeconds = new(round(parts.Own, 3))
		written.MixSeconds = new(round(parts.Mix, 3))
		written.Cause = causeOfChange(*parts)
	}
	for _, item := range change.Items {
		written.Items = append(written.Items, TrendItem{item.Name, round(item.Cost, 3), lengthCost(item)})
	}
	return TrendFinding{Verdict: verdict, Text: w.headline(text, change, w.lengths(change)), Change: written}
}

func (w trendWriter) lengths(change *trend.Change) string {
	switch {
	case change.Masked():
		return "the same items average " + lengthMove(change.After-change.Parts.Own, change.After)
	case w.Averaged:
		return "a run averages " + lengthMove(change.Before, change.After)
	}
	return "typically " + lengthMove(change.Before, change.After)
}

func lengthMove(before, after float64) string {
	if Duration(before) == Duration(after) {
		gap := Duration(math.Abs(after - before))
		return fmt.Sprintf("%s, %s %s than it was", Duration(after), gap, bySign(after-before, "more", "less"))
	}
	return fmt.Sprintf("%s, %s from %s", Duration(after), upOrDown(before, after), Duration(before))
}

func upOrDown(before, after float64) string { return choose(after > before, "up", "down") }

func causeOfChange(parts trend.Parts) string {
	switch {
	case parts.ByOwn && parts.ByMix:
		return fmt.Sprintf("The items' own lengths %s %s a run, and a different mix of items %s %s.",
			bySign(parts.Own, "add", "save"), Duration(math.Abs(parts.Own)),
			bySign(parts.Mix, "adds", "saves"), Duration(math.Abs(parts.Mix)))
	case parts.ByMix:
		return "The cause is the mix of items, not their own lengths."
	case parts.Moved == parts.Compared && parts.Moved > 1:
		return "Every item takes " + bySign(parts.Own, "longer.", "less time.")
	case parts.Moved == 0:
		return "The cause is the items' own lengths, not their mix."
	}
	return fmt.Sprintf("%s of %s %s %s.", Count(parts.Moved), count(parts.Compared, "item"),
		agree(parts.Moved, "takes", "take"), bySign(parts.Own, "longer", "less time"))
}

func bySign(value float64, positive, negative string) string {
	return choose(value > 0, positive, negative)
}

func lengthCost(item trend.Item) string {
	var what string
	switch {
	case item.ShareBefore == 0:
		what = "new, and takes " + Duration(item.After)
	case item.ShareAfter == 0:
		what = "gone, and took " + Duration(item.Before)
	case item.ByMix:
		what = fmt.Sprintf("takes %s and is %s of runs, %s from %s",
			Duration(item.After), Percent(item.ShareAfter), upOrDown(item.ShareBefore, item.ShareAfter), Percent(item.ShareBefore))
	default:
		what = lengthMove(item.Before, item.After)
	}
	return fmt.Sprintf("%s; %s %s %s the average", what,
		bySign(item.Cost, "adds", "takes"), Duration(math.Abs(item.Cost)), bySign(item.Cost, "to", "off"))
}

func (w trendWriter) reliability() TrendFinding {
	change := w.Reliability.Change
	if change == nil {
		return w.unchanged(w.Reliability, "reliability", "A trend needs runs")
	}
	verdict := "less_reliable"
	text := "Less reliable"
	if change.Rose {
		verdict = "more_reliable"
		text = "More reliable"
	}
	written := &TrendChange{
		Since:  change.Since.Format(time.DateOnly),
		Before: roundRate(change.Before),
		After:  roundRate(change.After),
		Items:  []TrendItem{},
	}
	for _, item := range change.Items {
		written.Items = append(written.Items, TrendItem{item.Name, round(item.Cost, 1), failureCost(item)})
	}
	return TrendFinding{
		Verdict: verdict,
		Text:    w.headline(text, change, rateMove(change.Before, change.After)),
		Change:  written,
	}
}

func rateMove(before, after float64) string {
	return fmt.Sprintf("%s succeed, %s from %s", Percent(after), upOrDown(before, after), Percent(before))
}

func failureCost(item trend.Item) string {
	what := rateMove(item.Before, item.After)
	if item.ShareBefore == 0 {
		what = "new, and " + Percent(item.After) + " succeed"
	}
	return fmt.Sprintf("%s; %s %s failures", what, Count(whole(math.Abs(item.Cost))), bySign(item.Cost, "more", "fewer"))
}
