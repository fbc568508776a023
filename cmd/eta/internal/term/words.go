package term

import (
	"fmt"
	"strings"
	"time"

	"github.com/eta/eta/core"
)

// ShortMoment writes a time where room is scarce, without the word for today.
func ShortMoment(at, now time.Time) string {
	return strings.TrimSuffix(core.FormatMoment(at, now), " today")
}

func lengthOrDash(seconds *float64) string { return orDash(seconds, core.FormatDuration) }

func orDash(value *float64, format func(float64) string) string {
	if value == nil {
		return "-"
	}
	return format(*value)
}

func factor(value float64) string { return fmt.Sprintf("%.2fx", value) }
