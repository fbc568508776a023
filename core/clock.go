package core

import (
	"time"

	"github.com/eta/eta/core/internal/evidence"
	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/hostabi"
)

// LocalNow is the host's time, in the zone that answers are written in.
func LocalNow(host hostabi.Host, context Context) (time.Time, error) {
	source, err := evidence.Open(host, context)
	if err != nil {
		return time.Time{}, err
	}
	return source.Now.In(source.Zone("").Location), nil
}

// ParseDeadline reads a deadline as an estimate does. A caller that asks again and again fixes it once
// with this, since "2h" or "17:00" would move on with the clock.
func ParseDeadline(text string, now time.Time) (time.Time, error) {
	return request.ParseDeadline(text, now)
}
