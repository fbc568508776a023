package term

import "fmt"

// Plural counts a noun.
func Plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

func orDash(value *float64, format func(float64) string) string {
	if value == nil {
		return "-"
	}
	return format(*value)
}

func percent(share float64) string { return fmt.Sprintf("%.0f%%", share*100) }

func factor(value float64) string { return fmt.Sprintf("%.2fx", value) }
