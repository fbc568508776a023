package live

import "testing"

func TestTheShareKeepsUpWithTheCountsBetweenForecasts(t *testing.T) {
	counts := tally{done: 13}.correct(BatchView{Done: 2, Total: 24, Share: 0.1})
	if counts.Done != 13 || counts.Share < 0.54 || counts.Share > 0.56 {
		t.Errorf("got %+v", counts)
	}
}
