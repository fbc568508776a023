package model

import "github.com/eta/eta/core/internal/portable"

// AgentTurn is the prior for a coding agent's turn or subagent: half end within 70 seconds and nine in ten
// within 7 minutes. Measured on seven people's turns (docs/accuracy.md). It counts as less than one run,
// so that a person's own first turns outweigh it.
func AgentTurn() Prior { return Prior{Median: 70, Scale: 0.8, Runs: 0.8} }

// Progress is what a run has shown so far.
type Progress struct {
	// Worked is in seconds.
	Worked float64
	// Done and Total count its todos.
	Done, Total int
	// Count, once it has a rate, replaces the todos.
	Count Count
	// Agent is nil for a run that is no agent's.
	Agent *Activity
}

// Activity is what an agent is doing.
type Activity struct {
	// Delegating says that a subagent is at work, and Reading that the latest tool only looked something up.
	Delegating, Reading bool
}

// Todos differ in size, so each counts as todoWorth of an even step, and all together as at most
// mostTodoSteps. Chosen.
const todoWorth, mostTodoSteps = 0.75, 8.0

// Likelihood is how well some time left fits the todos: as if each were done at a random moment of the run.
// The first one done says nothing of the speed, as it is often a token one.
func (p Progress) Likelihood(left float64) float64 {
	if p.Done == 0 || p.Worked == 0 {
		return 1
	}
	through := min(max(p.Worked/(p.Worked+left), 1e-6), 1-1e-6)
	worth := min(todoWorth, mostTodoSteps/float64(p.Total))
	done := float64(float64(p.Done-1) * portable.Log(through))
	open := float64(float64(p.Total-p.Done) * portable.Log(1-through))
	return portable.Exp(float64(worth * (done + open)))
}

// LengthByTodos is the whole run at the speed of its todos so far, or zero while they show none.
func (p Progress) LengthByTodos() float64 {
	if p.Done < 2 {
		return 0
	}
	return p.Worked * float64(p.Total) / float64(p.Done)
}

// What an agent is doing changes the log of its chance of ending at any moment by these amounts. Measured on
// five of those people's turns.
const (
	logHazardOtherwise  = 0.08
	logHazardDelegating = -0.42
	logHazardReading    = -0.16
	// Open todos count by the log of one more than their number, up to mostOpenTodos.
	logHazardOpenTodos = -0.18
	mostOpenTodos      = 10
)

// Share turns a quantile among runs with this progress into the same time's quantile among all runs. It is a
// proportional hazards model, which leaves a steady lane's narrow range nearly as it is.
func (p Progress) Share(share float64) float64 {
	if p.Agent == nil {
		return share
	}
	open := min(p.Total-p.Done, mostOpenTodos)
	logHazard := logHazardOtherwise + float64(logHazardOpenTodos*portable.Log(float64(open+1)))
	if p.Agent.Delegating {
		logHazard += logHazardDelegating
	}
	if p.Agent.Reading {
		logHazard += logHazardReading
	}
	return 1 - portable.Exp(portable.Log(1-share)/portable.Exp(logHazard))
}
