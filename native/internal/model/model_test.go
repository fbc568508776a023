package model

import (
	"context"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"
)

func TestPassingFailures(t *testing.T) {
	release := make(chan struct{})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/silent" {
			<-release
		}
		w.Header().Set("Content-Length", "100") // and none of it comes
	}))
	defer server.Close()
	defer close(release)
	if reply := Post(t.Context(), server.URL+"/cut", "", "{}"); reply.Failure != "network" {
		t.Errorf("a reply cut short gave %+v", reply)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if reply := Post(ctx, server.URL+"/silent", "", "{}"); reply.Failure != "timeout" {
		t.Errorf("a silent server gave %+v", reply)
	}
}

func TestABusyProviderIsAskedTwiceMore(t *testing.T) {
	for _, c := range []struct {
		statuses      []int
		header, value string
		calls, status int
	}{
		{[]int{429, 200}, "Retry-After-Ms", "1", 2, 200},
		{[]int{408, 529, 200}, "Retry-After", "0.001", 3, 200},
		{[]int{503, 503, 503, 200}, "Retry-After-Ms", "1", 3, 503},
		{[]int{429, 200}, "Retry-After", "3600", 1, 429},
		{[]int{429, 200}, "Retry-After", time.Now().Add(time.Hour).UTC().Format(http.TimeFormat), 1, 429},
		{[]int{500, 200}, "Retry-After", "soon", 2, 200},
		{[]int{401, 200}, "Retry-After-Ms", "1", 1, 401},
	} {
		calls := 0
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set(c.header, c.value)
			w.WriteHeader(c.statuses[calls])
			calls++
		}))
		reply := Post(t.Context(), server.URL, "", "{}")
		server.Close()
		if calls != c.calls || reply.Status != c.status {
			t.Errorf("%v with %s %s: %d calls gave %d", c.statuses, c.header, c.value, calls, reply.Status)
		}
	}
}
