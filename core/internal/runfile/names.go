package runfile

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/eta/eta/core/internal/request"
)

// maxSharedNames bounds the memory for a file whose every row has another name.
const maxSharedNames = 1 << 17

// settleNames gives an entry its final item and batch. A column that the user chose outranks the tool's own.
func (c *collector) settleNames(r record, e *entry) {
	if c.options.ItemColumn != "" || r.column[item] >= 0 {
		e.item = r.name(item)
	}
	if c.options.BatchColumn != "" || r.column[batch] >= 0 {
		e.batch = r.name(batch)
	} else if r.tool.batchPrefix != "" {
		e.batch = c.batchOfLog(r, e)
	}
	if c.following {
		c.nameFollowed(r, e)
	}
	if !r.tool.own && (strings.ContainsRune(e.item, '\uFFFD') || strings.ContainsRune(e.batch, '\uFFFD')) {
		c.note("some items or batches are not UTF-8, so two of them may have become one; save the file as UTF-8")
	}
	e.item = c.sharedName(e.item)
	e.batch = c.sharedName(e.batch)
}

// nameFollowed makes a table with no batches one batch. Its column of tasks or jobs then names the items.
func (c *collector) nameFollowed(r record, e *entry) {
	if e.batch == "" {
		e.batch = c.batchOfLog(r, e)
	}
	column := r.column[lane]
	if e.item == "" && c.options.ItemColumn == "" && column >= 0 && !strings.HasPrefix(r.keys[column], "lane") {
		e.item = r.text(column)
	}
}

// nameSkipped does not let a skipped record name the log, because it does not in an import.
func (c *collector) nameSkipped(r record, e *entry) {
	before := c.logBatch
	c.logBatch = cmp.Or(before, "unnamed")
	c.settleNames(r, e)
	if before == "" && e.batch == c.logBatch {
		e.batch = ""
	}
	c.logBatch = before
}

// batchOfLog names a log after its first record, which stays as the log grows, whatever its file is called.
func (c *collector) batchOfLog(r record, e *entry) string {
	if c.logBatch == "" {
		c.logBatch = cmp.Or(r.tool.batchPrefix, "log-") + request.Digest(cmp.Or(e.start, e.end)+" "+e.duration+" "+r.named("seq")+r.named("hash"))
		c.note(fmt.Sprintf("the log from %s on is batch %s", c.place(e.at), c.logBatch))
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
