package precedent

import "slices"

// weigh gives each earlier batch its share of the scenarios, by recency and by similarity to the one under way.
func (r *rest) weigh() []float64 {
	differences := make([]float64, len(r.earlier))
	decisive := r.decisiveJobs()
	changed := r.changedJobs()
	for age, b := range r.earlier {
		differences[age] = float64(r.differingJobs(age) + 2*r.differingOutcomes(b, decisive))
		outdated := slices.ContainsFunc(changed, func(job int) bool { return b.has(job) != r.earlier[0].has(job) })
		if outdated {
			differences[age] += 2
		}
	}
	fewest := slices.Min(differences)
	weights := r.tagSimilarity()
	var total float64
	for age := range weights {
		// Differences come in groups, such as the jobs behind one switch, so each further one says less.
		distance := 1 + differences[age] - fewest
		weights[age] /= distance * distance * distance * distance * float64(age+recencyOffset)
		total += weights[age]
	}
	for age := range weights {
		weights[age] /= total
	}
	return weights
}

// recencyOffset is the age, in batches, at which a batch counts half as much as the newest. Chosen.
const recencyOffset = 8

// differingJobs counts the jobs that this batch has shown and an earlier one lacks, and the optional jobs
// of the earlier one that would have shown by now.
func (r *rest) differingJobs(age int) int {
	b := r.earlier[age]
	differing := 0
	for _, job := range r.sequence {
		ready := r.readyAt(job, r.passed)
		shown := r.shown(job)
		r.pass(job, ready, !shown && !b.has(job))
		switch {
		case shown && !b.has(job):
			differing++
		case !shown && b.has(job) && r.jobs[job].seen < len(r.earlier) && r.overdue(job, age, ready):
			differing++
			r.pass(job, ready, true)
		}
	}
	return differing
}

// decisiveJobs are the finished jobs whose failure mostly went with a usual job being skipped.
func (l *lane) decisiveJobs() []int {
	cutShort := make([]bool, len(l.earlier))
	for age, b := range l.earlier {
		cutShort[age] = slices.ContainsFunc(l.sequence, func(job int) bool { return l.usual(job) && !b.has(job) })
	}
	var decisive []int
	for i, job := range l.current.jobs {
		var failures, skips int
		for age, b := range l.earlier {
			if b.failed(job) {
				failures++
				if cutShort[age] {
					skips++
				}
			}
		}
		if l.current.spans[i].end != never && 2*skips > failures {
			decisive = append(decisive, job)
		}
	}
	return decisive
}

// differingOutcomes is 1 if a decisive job failed in just one of an earlier batch and this one.
func (l *lane) differingOutcomes(b *batch, decisive []int) int {
	if slices.ContainsFunc(decisive, b.failed) == slices.ContainsFunc(decisive, l.current.failed) {
		return 0
	}
	return 1
}

// changedJobs were added to the pipeline or removed from it, and are not just optional. This is a runs
// test: from batch to batch they came or went at most a third as often as by chance.
func (l *lane) changedJobs() []int {
	var changed []int
	for _, job := range l.sequence {
		seen := l.jobs[job].seen
		if seen == len(l.earlier) || l.shown(job) {
			continue
		}
		switches := 0
		for age, b := range l.earlier[1:] {
			if b.has(job) != l.earlier[age].has(job) {
				switches++
			}
		}
		if 3*switches <= 2*seen*(len(l.earlier)-seen)/len(l.earlier) {
			changed = append(changed, job)
		}
	}
	return changed
}

// shown reports whether the batch under way is known to have the job.
func (l *lane) shown(job int) bool { return l.current.has(job) || l.waiting[job] }

// tagSimilarity compares the tags of this batch's first finished run with those of the same job in each
// earlier batch, since tags such as the event tell one kind of batch from another.
func (l *lane) tagSimilarity() []float64 {
	similarity := slices.Repeat([]float64{1}, len(l.earlier))
	first := slices.IndexFunc(l.current.spans, func(run span) bool { return run.end != never })
	if first < 0 || l.current.runs[first].Tags.IsZero() {
		return similarity
	}
	job := l.current.jobs[first]
	tags := l.current.runs[first].Tags.Values()
	for age, b := range l.earlier {
		var theirs map[string]any
		if b.has(job) {
			theirs = b.runs[b.runOf[job]].Tags.Values()
		}
		for key, value := range tags {
			// A power of two, so that the order of the keys cannot change the result.
			if theirs[key] != value {
				similarity[age] /= 8
			}
		}
	}
	return similarity
}
