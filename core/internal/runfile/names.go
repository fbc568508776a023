package runfile

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/core/internal/runfile/record"
)

// maxSharedNames bounds the memory for a file whose every row has another name.
const maxSharedNames = 1 << 17

// settleNames gives an entry its final item and batch. A column that the user chose outranks the tool's own.
func (c *collector) settleNames(r record.Record, e *record.Entry) {
	if c.options.ItemColumn != "" || r.Column[record.Item] >= 0 {
		e.Item = r.Name(record.Item)
	}
	if c.options.BatchColumn != "" || r.Column[record.Batch] >= 0 {
		e.Batch = r.Name(record.Batch)
	} else if r.Tool.BatchPrefix != "" {
		e.Batch = c.batchOfLog(r, e)
	}
	if c.following {
		c.nameFollowed(r, e)
	}
	if !r.Tool.IsEta && (strings.ContainsRune(e.Item, '\uFFFD') || strings.ContainsRune(e.Batch, '\uFFFD')) {
		c.note("some items or batches are not UTF-8, so two of them may have become one; save the file as UTF-8")
	}
	e.Item = c.sharedName(e.Item)
	e.Batch = c.sharedName(e.Batch)
}

// nameFollowed makes a table with no batches one batch. Its column of tasks or jobs then names the items.
func (c *collector) nameFollowed(r record.Record, e *record.Entry) {
	if e.Batch == "" {
		e.Batch = c.batchOfLog(r, e)
	}
	column := r.Column[record.Lane]
	if e.Item == "" && c.options.ItemColumn == "" && column >= 0 && !strings.HasPrefix(r.Keys[column], "lane") {
		e.Item = r.Text(column)
	}
}

// nameSkipped does not let a skipped record name the log, because it does not in an import.
func (c *collector) nameSkipped(r record.Record, e *record.Entry) {
	before := c.logBatch
	c.logBatch = cmp.Or(before, "unnamed")
	c.settleNames(r, e)
	if before == "" && e.Batch == c.logBatch {
		e.Batch = ""
	}
	c.logBatch = before
}

// batchOfLog names a log after its first record, which stays as the log grows, whatever its file is called.
func (c *collector) batchOfLog(r record.Record, e *record.Entry) string {
	if c.logBatch == "" {
		first := cmp.Or(e.Start, e.End) + " " + e.Duration + " " + r.Named("seq") + r.Named("hash")
		c.logBatch = cmp.Or(r.Tool.BatchPrefix, "log-") + request.Digest(first)
		c.note(fmt.Sprintf("the log from %s on is batch %s", c.place(e.At), c.logBatch))
	}
	return c.logBatch
}

// sharedName gives a name's normal form, in one string for all its runs that does not keep its line in memory.
func (c *collector) sharedName(text string) string {
	if text == "" {
		return ""
	}
	text = request.Name(text)
	name, known := c.names[text]
	if !known {
		name = strings.Clone(text)
		if len(c.names) < maxSharedNames {
			c.names[name] = name
		}
	}
	return name
}
