package runfile

import (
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
	if !r.tool.own && (strings.ContainsRune(e.item, '\uFFFD') || strings.ContainsRune(e.batch, '\uFFFD')) {
		c.note("some items or batches are not UTF-8, so two of them may have become one; save the file as UTF-8")
	}
	e.item = c.sharedName(e.item)
	e.batch = c.sharedName(e.batch)
}

// batchOfLog names a log after its first record, which stays as the log grows, whatever its file is called.
func (c *collector) batchOfLog(r record, e *entry) string {
	if c.logBatch == "" {
		c.logBatch = r.tool.batchPrefix + request.Digest(e.start+" "+e.duration+" "+r.named("seq")+r.named("hash"))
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
