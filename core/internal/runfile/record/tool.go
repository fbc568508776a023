package record

// Tool is what is particular to one program's export. With no name its columns are found as in any file.
type Tool struct {
	Name string
	// Columns replaces the usual names of the columns. Two of start, end and duration are needed.
	Columns ColumnKeys
	// Unit is the seconds in 1 of a duration that is a plain number.
	Unit float64
	// refine, unless nil, adds what the columns leave out, such as the item, the batch or the run's identity.
	Refine func(Record, *Entry)
	// tags, unless nil, gives what was known of the run before it started.
	Tags func(Record) []Tag
	// Advice says how to export the times, for a file that lacks them.
	Advice string

	// Paths are the nested keys that are columns.
	Paths []string
	// BatchPrefix is set where a whole log is one batch, and begins that batch's name.
	BatchPrefix string
	// Longest is the seconds that the program lets a run last, or 0. A longer run is skipped with TooLongNote.
	Longest     float64
	TooLongNote string

	UsesPoint  bool // its numbers ignore the locale
	RaggedRows bool // its last column may hold the separator
	IsEta      bool // it is eta's own export, whose values are exact
}

// ColumnKeys gives, for each role, the keys of the columns that may play it: the best first, with spaces between.
type ColumnKeys [roleCount]string
