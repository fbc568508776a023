package hostabi

// RunsQuery selects one lane, or every lane whose name starts with Prefix. The zero value selects all.
//
// Every other field says what the core will not use. A host may ignore any of them and give more runs:
// the answer is the same, and only costs more. Lists are pointers so that queries can be compared with ==.
type RunsQuery struct {
	Lane   string `json:"lane,omitempty"`
	Prefix string `json:"prefix,omitempty"`
	// Contains, unless empty, says that only lanes whose names hold this text will be used.
	Contains string `json:"contains,omitempty"`
	// Lanes, unless nil, says that only these lanes will be used.
	Lanes *[]string `json:"lanes,omitempty"`
	// Items, unless nil, says that only the runs of these items will be used.
	Items *[]string `json:"items,omitempty"`
	// Batch, unless empty, says that only the runs of this batch will be used.
	Batch string `json:"batch,omitempty"`
	// Until, unless zero, says that only runs that started by then will be used. It never comes with Count.
	Until Instant `json:"until,omitempty"`

	// Newest, unless zero, is how many of each lane's selected runs will be used, by latest start.
	// Ties may break either way. A host that leaves out older runs sets [History.More].
	Newest int `json:"newest,omitempty"`
	// Pooled makes Newest count the runs of all the selected lanes together.
	Pooled bool `json:"pooled,omitempty"`
	// Since, unless zero, asks for the runs that started then or later: beside the Newest, or else alone.
	// A host honours both fields or neither.
	Since Instant `json:"since,omitempty"`
	// TimesOnly says that only each run's lane, start, duration and success will be used.
	TimesOnly bool `json:"times_only,omitempty"`

	// NamesOnly asks for [History.Lanes] in place of runs. It comes with no field that selects among a lane's runs.
	NamesOnly bool `json:"names_only,omitempty"`
	// Count asks for [History.Lanes] with counts. A host that ignores it must ignore Newest, Since and NamesOnly too.
	Count bool `json:"count,omitempty"`

	// PageSize, unless zero, lets a host give whole lanes in the byte order of their names, stop after the
	// lane that brings it to this many runs, and set [History.More]. It never comes with Newest.
	PageSize int `json:"page_size,omitempty"`
	// After is the last lane of the page before. A host that honours PageSize gives only later lanes.
	After string `json:"after,omitempty"`
}

// History is a host's answer to a [RunsQuery].
type History struct {
	Runs Runs `json:"runs"`
	// More says that Newest or PageSize may have left runs out. A reply of exactly Newest runs says so too.
	More bool `json:"more,omitempty"`
	// Lanes answers NamesOnly and Count, in any order. Without it the core goes by Runs.
	Lanes []LaneSummary `json:"lanes,omitempty"`
	// Import is nil unless the store has read a Hermes home's past runs.
	Import *Import `json:"import,omitempty"`
	// Usage holds the user's readings, in any order. It is used only in the answer to a query for one lane.
	Usage []UsageReading `json:"usage,omitempty"`
	// RunningSeconds says how long each of the lane's runs in progress has worked. It too is only for one lane.
	RunningSeconds []float64 `json:"running_seconds,omitempty"`
}

// LaneSummary describes all that a host has stored in a lane, which is at least one run.
type LaneSummary struct {
	Lane          string  `json:"lane"`
	LastStartedAt Instant `json:"last_started_at"`
	// Runs is needed only when the query has Count.
	Runs int `json:"runs,omitempty"`
}
