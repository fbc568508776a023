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
