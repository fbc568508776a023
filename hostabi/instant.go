package hostabi

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// Instant is a moment in Unix seconds. JSON may also spell it as RFC 3339 text.
type Instant float64

// InstantOf converts t, to the microsecond.
func InstantOf(t time.Time) Instant { return Instant(float64(t.UnixMicro()) / 1e6) }

// Time converts back, in UTC.
func (i Instant) Time() time.Time { return time.UnixMicro(int64(math.Round(float64(i) * 1e6))).UTC() }

// firstMillis is September 2001 in milliseconds, and some 30,000 years off in seconds.
const firstMillis = 1e12

// UnmarshalJSON accepts a number, a number as text, or RFC 3339 text.
func (i *Instant) UnmarshalJSON(data []byte) error {
	text := strings.Trim(string(data), `"`)
	if text == "null" {
		return nil
	}
	if seconds, err := strconv.ParseFloat(text, 64); err == nil && !math.IsNaN(seconds) && !math.IsInf(seconds, 0) {
		if seconds >= firstMillis && seconds < 10*firstMillis {
			return fmt.Errorf("%.60s looks like Unix milliseconds; divide it by 1000", data)
		}
		*i = Instant(seconds)
		return nil
	}
	t, err := time.Parse(time.RFC3339, text)
	if err != nil {
		return fmt.Errorf("%.60s is neither Unix seconds nor a time such as 2027-01-05T12:00:00Z", data)
	}
	*i = InstantOf(t)
	return nil
}
