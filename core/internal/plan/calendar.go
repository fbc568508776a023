package plan

import (
	"math"
	"time"

	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/hostabi"
)

const (
	day = 24 * 60 * 60
	// clockDays is how many daily resets follow the local clock. Long after a year, the hour no longer matters.
	clockDays = 2 * 366
)

// Calendar says when a run may start. It never stops one that has.
type Calendar struct {
	// Opens is the earliest start.
	Opens float64
	// Tick, unless zero, is the time between the only moments at which runs start. Their phase is unknown.
	Tick float64
	// Allowances limit the starts of the Own pool.
	Allowances []Allowance
}

// Limit is the kind of an allowance.
type Limit int

// The kinds, and how many there are.
const (
	DailyCap Limit = iota
	UsageWindow
	Limits
)

// Allowance is how many runs may start in each of a series of periods, or +Inf.
type Allowance struct {
	Limit Limit
	// Left is for the current period and Each for every later one.
	Left, Each float64
	// Period is about the time between resets.
	Period float64
	// NextReset is the first reset later than a time.
	NextReset func(after float64) float64
}

// NewDailyCap resets at an hour of now's zone. A nil count is no limit, but for a cap that applies today too.
func NewDailyCap(now time.Time, hour int, daily, leftToday *int) Allowance {
	clock := &dailyResets{now: now, hour: hour}
	allowance := Allowance{Limit: DailyCap, Each: math.Inf(1), Period: day, NextReset: clock.next}
	if daily != nil {
		allowance.Each = float64(*daily)
	}
	allowance.Left = allowance.Each
	if leftToday != nil {
		allowance.Left = float64(*leftToday)
	}
	return allowance
}

// dailyResets finds the resets as they are needed. The first is today's, which may have passed.
type dailyResets struct {
	now    time.Time
	hour   int
	resets []float64
}

func (d *dailyResets) next(after float64) float64 {
	if after >= clockDays*day {
		return nextMultiple(d.nth(clockDays), day, after)
	}
	// A zone's offset moves by a day at most, so no earlier reset can be the one.
	nth := max(int(after/day)-1, 0)
	for d.nth(nth) <= after {
		nth++
	}
	return d.nth(nth)
}

func (d *dailyResets) nth(nth int) float64 {
	for len(d.resets) <= nth {
		year, month, date := d.now.Date()
		reset := request.WallClock(year, month, date+len(d.resets), d.hour, 0, d.now.Location())
		d.resets = append(d.resets, reset.Sub(d.now).Seconds())
	}
	return d.resets[nth]
}

// NewUsageWindow empties at the limit's reset and once a window after that.
func NewUsageWindow(now hostabi.Instant, limit request.UsageLimit) Allowance {
	first := float64(limit.ResetsAt - now)
	period := float64(limit.WindowMinutes * 60)
	allowance := Allowance{
		Limit:  UsageWindow,
		Left:   runsWithin(100-limit.UsedPercent, *limit.PercentPerRun),
		Each:   runsWithin(100, *limit.PercentPerRun),
		Period: period,
		NextReset: func(after float64) float64 {
			if after < first {
				return first
			}
			return nextMultiple(first, period, after)
		},
	}
	if first <= 0 {
		allowance.Left = allowance.Each
	}
	return allowance
}

func runsWithin(percent, perRun float64) float64 {
	// slack keeps 30 ÷ 0.1 from coming to 299.
	const slack = 1e-9
	switch {
	case percent < 0:
		return 0
	case perRun == 0:
		return math.Inf(1)
	}
	return math.Floor(percent/perRun + slack)
}

// nextMultiple is the first time later than after that is a whole number of periods from an origin.
func nextMultiple(origin, period, after float64) float64 {
	periods := math.Floor((after-origin)/period) + 1
	next := origin + float64(periods*period)
	if next <= after {
		next = origin + float64((periods+1)*period)
	}
	// So far off that a period is lost in rounding, time must still move on.
	return max(next, math.Nextafter(after, math.Inf(1)))
}
