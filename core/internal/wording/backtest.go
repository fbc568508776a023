package wording

import (
	"math"

	"github.com/eta/eta/core/internal/evidence"
)

// enoughQuestions brings the margin on a share of one half down to 10 points.
const enoughQuestions = 100

// BacktestNotes says how far a backtest's figures can be trusted.
func BacktestNotes(listing evidence.Listing, questions, refused int) Noted {
	noted := noNotes()
	noted.noteListing(listing)
	switch {
	case questions == 0 && refused == 0:
		noted.note("nothing_to_replay", "There is nothing to replay: a question needs a finished run before it and enough runs after it.")
	case questions > 0 && questions < enoughQuestions:
		// Two standard errors of a share of one half.
		points := min(100/math.Sqrt(float64(questions)), 50)
		noted.note("few_questions", "With only %s, chance alone can move a share by %.0f points.", count(questions, "question"), points)
	}
	if refused > 0 {
		noted.note("refused", `Left out %s that got "no honest ETA". %s`, count(refused, "question"), retryOptOut)
	}
	return noted
}
