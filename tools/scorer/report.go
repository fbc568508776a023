package main

import (
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/eta/eta/internal/replay"
)

// leastLoss keeps a ratio finite where a forecaster is exactly right, as on runs of one length. Chosen.
const leastLoss = 1e-4

type report struct {
	Traces []row `json:"traces"`
	Kinds  []row `json:"kinds"`
	All    row   `json:"all"`
}

// row is a mean over cells, geometric for ratios and misses.
type row struct {
	Name             string   `json:"name"`
	Questions        int      `json:"questions"`
	LossVsFormula    float64  `json:"loss_vs_formula"`
	LossVsResampling float64  `json:"loss_vs_resampling"`
	Eta              accuracy `json:"eta"`
	Formula          accuracy `json:"formula"`
	Resampling       accuracy `json:"resampling"`
}

type accuracy struct {
	TypicalMiss  float64 `json:"typical_miss"`
	DoneByLikely float64 `json:"done_by_likely"`
	DoneByWorst  float64 `json:"done_by_worst"`
}

func newReport(cells []cell) report {
	return report{
		Traces: rowsBy(cells, func(c cell) string { return c.trace }),
		Kinds:  rowsBy(cells, func(c cell) string { return c.kind }),
		All:    newRow("all", cells),
	}
}

// rowsBy keeps the order in which the names first appear.
func rowsBy(cells []cell, nameOf func(cell) string) []row {
	var names []string
	groups := map[string][]cell{}
	for _, c := range cells {
		name := nameOf(c)
		if groups[name] == nil {
			names = append(names, name)
		}
		groups[name] = append(groups[name], c)
	}
	rows := make([]row, len(names))
	for i, name := range names {
		rows[i] = newRow(name, groups[name])
	}
	return rows
}

func newRow(name string, cells []cell) row {
	made := row{Name: name, LossVsFormula: 1, LossVsResampling: 1}
	weight := 1 / float64(len(cells))
	var mean outcomes
	for _, c := range cells {
		made.Questions += c.questions
		made.LossVsFormula *= math.Pow(lossRatio(c.eta, c.formula), weight)
		made.LossVsResampling *= math.Pow(lossRatio(c.eta, c.resampling), weight)
		mean.add(c.outcomes, weight)
	}
	made.Eta = accuracyOf(mean.eta)
	made.Formula = accuracyOf(mean.formula)
	made.Resampling = accuracyOf(mean.resampling)
	return made
}

func lossRatio(ours, baseline replay.Outcome) float64 {
	return max(ours.Loss, leastLoss) / max(baseline.Loss, leastLoss)
}

func accuracyOf(mean replay.Outcome) accuracy {
	return accuracy{TypicalMiss: math.Exp(mean.LogMiss), DoneByLikely: mean.DoneByLikely, DoneByWorst: mean.DoneByWorst}
}

func (r report) print(w io.Writer) error {
	width := len("named parallel")
	for _, trace := range r.Traces {
		width = max(width, len(printable(trace.Name)))
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%*s %6s %19s", width, "", "", "loss vs")
	fmt.Fprintf(&text, " %21s %21s %21s\n", "eta: done by", "formula: done by", "resampling: done by")
	fmt.Fprintf(&text, "%*s %6s %8s %10s", width, "", "asked", "formula", "resampling")
	text.WriteString(strings.Repeat(fmt.Sprintf(" %8s %6s %5s", "miss", "likely", "worst"), 3))
	for _, section := range [][]row{r.Traces, r.Kinds, {r.All}} {
		text.WriteString("\n")
		for _, line := range section {
			fmt.Fprintf(&text, "%-*s %6d", width, printable(line.Name), line.Questions)
			fmt.Fprintf(&text, " %8.3f %10.3f", line.LossVsFormula, line.LossVsResampling)
			for _, a := range []accuracy{line.Eta, line.Formula, line.Resampling} {
				fmt.Fprintf(&text, " %7.2fx %5.0f%% %4.0f%%", a.TypicalMiss, 100*a.DoneByLikely, 100*a.DoneByWorst)
			}
			text.WriteString("\n")
		}
	}
	_, err := io.WriteString(w, text.String())
	return err
}

// printable escapes the control characters in a file's name.
func printable(name string) string {
	quoted := strconv.Quote(name)
	return quoted[1 : len(quoted)-1]
}
