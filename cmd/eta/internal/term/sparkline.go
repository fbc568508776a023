package term

import "github.com/eta/eta/hostabi"

// sparkline draws each run as a bar of its length, and a failed one as a cross, which needs no colour.
func sparkline(runs []hostabi.Run) (line Cell) {
	var longest float64
	for _, run := range runs {
		if run.Success {
			longest = max(longest, run.DurationSeconds)
		}
	}
	for _, run := range runs {
		if run.Success {
			line = append(line, Span{Cyan, bar(run.DurationSeconds, longest)})
		} else {
			line = append(line, Span{Red, "×"})
		}
	}
	return line
}

func bar(value, top float64) string {
	bars := []rune("▁▂▃▄▅▆▇█")
	if top <= 0 {
		return string(bars[0])
	}
	return string(bars[int(value/top*float64(len(bars)-1)+0.5)])
}
