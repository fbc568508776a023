package precedent

import "github.com/eta/eta/hostabi"

// Learn expects the batch to have what the newest earlier one had.
func Learn(underway Underway) Outlook {
	var outlook Outlook
	var newest string
	reached := map[string]int{}
	batches := map[string][]hostabi.Run{}
	for _, run := range underway.Runs {
		switch run.Batch {
		case "":
		case underway.Batch:
			outlook.Finished++
			reached[run.Item]++
		default:
			newest = run.Batch
			batches[run.Batch] = append(batches[run.Batch], run)
		}
	}
	running := 0
	for _, listed := range underway.Listed {
		outlook.Items = append(outlook.Items, Item{Name: listed.Item, Count: 1})
		reached[listed.Item]++
		if listed.Running {
			running++
		}
	}
	outlook.Earlier = min(len(batches), 1)
	outlook.Workers = underway.Workers
	if outlook.Workers == 0 {
		outlook.Workers = max(running, peak(spansOf(batches[newest])), 1)
	}
	for _, run := range batches[newest] {
		reached[run.Item]--
		if reached[run.Item] < 0 && !underway.Complete {
			outlook.Items = append(outlook.Items, Item{Name: run.Item, Tags: run.Tags, Count: 1})
		}
	}
	return outlook
}
