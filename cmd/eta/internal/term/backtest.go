package term

import (
	"maps"
	"slices"

	"github.com/eta/eta/core"
)

// Backtest writes how often the forecasts held.
func (s *Screen) Backtest(reply core.BacktestReply) {
	all := reply.All
	s.Linef(Bold, "Replayed %s about %s, %d at a time.",
		core.FormatPlural(all.Questions, "question"), core.FormatPlural(reply.Items, "item"), reply.LanesAtOnce)
	if reply.NamedQuestions > 0 {
		s.Linef(Dim, "%s listed the names and tags of the items that came next.", core.FormatPlural(reply.NamedQuestions, "question"))
	}
	s.Table([]Column{{}, {Title: "ETA", Right: true}, {Title: "FORMULA", Right: true}, {Title: "HONEST", Right: true}}, [][]Cell{
		Row("done by likely", core.FormatPercent(all.Simulation.DoneByLikely), core.FormatPercent(all.Formula.DoneByLikely), "50%"),
		Row("done by worst", core.FormatPercent(all.Simulation.DoneByWorst), core.FormatPercent(all.Formula.DoneByWorst), "90%"),
		Row("typical miss", factor(all.Simulation.TypicalMiss), factor(all.Formula.TypicalMiss), ""),
	})
	s.Line(Dim, "HONEST is what true odds would score. "+
		"A miss of 1.5x means that the likely time was typically 1.5 times too long or too short.")
	s.Put("\n")
	s.calibration(all)
	if len(reply.Lanes) < 2 {
		return
	}
	var rows [][]Cell
	for _, name := range slices.Sorted(maps.Keys(reply.Lanes)) {
		if lane := reply.Lanes[name]; lane.Questions > 0 {
			rows = append(rows, Row(name, core.FormatCount(lane.Questions), core.FormatPercent(lane.Simulation.DoneByLikely),
				core.FormatPercent(lane.Simulation.DoneByWorst), factor(lane.Simulation.TypicalMiss), factor(lane.Formula.TypicalMiss)))
		}
	}
	s.Put("\n")
	s.Table([]Column{
		{Title: "LANE", Whole: true}, {Title: "ASKED", Right: true, Spare: 1},
		{Title: "LIKELY", Right: true}, {Title: "WORST", Right: true},
		{Title: "MISS", Right: true}, {Title: "FORMULA'S MISS", Right: true, Spare: 2},
	}, rows)
}
