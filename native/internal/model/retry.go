package model

import (
	"net/http"
	"strconv"
	"time"
)

// TypeSafe's own SDKs retry twice. An answer more than longestWait late would be about a run that has moved on.
const (
	retries     = 2
	firstWait   = 500 * time.Millisecond
	longestWait = time.Minute
)

// retryWait says how long to wait before a retry, counted from zero, and whether to make it at all.
func (r Reply) retryWait(retry int) (wait time.Duration, worthIt bool) {
	busy := r.Status == http.StatusRequestTimeout || r.Status == http.StatusTooManyRequests || r.Status/100 == 5
	wait = r.retryAfter
	if wait <= 0 {
		wait = firstWait << retry
	}
	return wait, busy && wait <= longestWait
}

// retryAfter reads milliseconds, seconds or a date.
func retryAfter(header http.Header) time.Duration {
	if wait, given := lengthOf(header.Get("Retry-After-Ms"), time.Millisecond); given {
		return wait
	}
	if wait, given := lengthOf(header.Get("Retry-After"), time.Second); given {
		return wait
	}
	if until, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return time.Until(until)
	}
	return 0
}

func lengthOf(number string, unit time.Duration) (time.Duration, bool) {
	count, err := strconv.ParseFloat(number, 64)
	// The bound keeps a huge number from overflowing.
	return time.Duration(min(count*float64(unit), float64(time.Hour))), err == nil && count >= 0
}
