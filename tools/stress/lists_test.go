//go:build linux

package stress_test

import (
	"bufio"
	"fmt"
	"strings"
	"testing"
)

// hugeList is a request that is filled, up to some size, with the values of one list.
type hugeList struct{ name, op, before, value, after string }

func (l hugeList) members(size int) string {
	return l.before + strings.Repeat(l.value+",", (size-1000)/(len(l.value)+1)) + l.value + l.after
}

func (l hugeList) request(size int) string { return fmt.Sprintf(`{"op":%q,%s}`, l.op, l.members(size)) }

// refusal is text that the reply must hold. Each list is past a limit, or stands where text belongs.
func (l hugeList) refusal() string {
	if strings.HasPrefix(l.name, "a list as") {
		return "must be a JSON string"
	}
	return "limit"
}

func hugeLists() []hugeList {
	const world = `"world":{"now":1800000000,`
	return []hugeList{
		{"running_minutes", "estimate", `"args":{"running_minutes":[`, "1", "]}"},
		{"items", "estimate", `"args":{"items":[`, "{}", "]}"},
		{"items as text", "estimate", `"args":{"items":"[`, "{}", `]"}`},
		{"after", "estimate", `"args":{"items":[{"after":[`, "1", "]}]}"},
		{"tags", "estimate", `"args":{"items":[{"tags":{`, `"a":1`, "}}]}"},
		{"tasks", "board", world + `"kanban":{"tasks":[`, "{}", "]}}"},
		{"attempts", "board", world + `"kanban":{"attempts":[`, "{}", "]}}"},
		{"executions", "history", world + `"cron":{"jobs":[{"executions":[`, "{}", "]}]}}"},
		{"runs", "history", world + `"runs":[`, `{"started_at":1,"duration_seconds":1}`, "]}"},
		{"live runs", "live_step", `"args":{"state":{"runs":[`, "{}", "]}}"},
		{"todos", "live_step", `"args":{"event":{"todos":[`, "{}", "]}}"},
		{"rows of content", "parse_runs", `"args":{"content":"start,duration`, `\n1,1`, `"}`},
		{"objects of content", "parse_runs", `"args":{"content":"[`, "{}", `]"}`},
		{"a list as the lane", "estimate", `"args":{"lane":[`, "{}", "]}"},
		{"a list as a setting", "history", `"settings":{"model":[`, "{}", "]}"},
	}
}

// BenchmarkListsPastTheirLimits reports the worst refusal, with each way in filled to the size that it takes.
func BenchmarkListsPastTheirLimits(b *testing.B) {
	for _, way := range []struct {
		name string
		send func(home, hugeList) (reply string, used usage)
	}{{"rpc", sendByRPC}, {"serve", sendByHTTP}, {"mcp", sendByMCP}} {
		b.Run(way.name, func(b *testing.B) {
			var worst usage
			for _, list := range hugeLists() {
				isToolCall := list.op == "estimate"
				// 16 MiB cannot hold too many runs, and a tool takes only arguments.
				if way.name != "rpc" && list.name == "runs" || way.name == "mcp" && !isToolCall {
					continue
				}
				reply, used := way.send(newHome(b, memoryCap), list)
				if !strings.Contains(reply, list.refusal()) {
					b.Errorf("%s: got %.300q, want a refusal", list.name, reply)
				}
				if testing.Verbose() {
					b.Logf("%s: %.0f ms of CPU, %.0f MiB", list.name, used.milliseconds(), used.mebibytes())
				}
				worst = usage{max(worst.cpu, used.cpu), max(worst.peakKiB, used.peakKiB)}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(worst.milliseconds(), "worst-cpu-ms")
			b.ReportMetric(worst.mebibytes(), "worst-MiB")
		})
	}
}

func sendByRPC(h home, list hugeList) (string, usage) {
	reply, used, _ := h.measure(strings.NewReader(list.request(128*mib)), "rpc") // a crash shows in the reply
	return reply, used
}

func sendByHTTP(h home, list hugeList) (string, usage) {
	url, stop := h.serve()
	reply := post(url+"api/call", list.request(16*mib))
	return reply, stop()
}

func sendByMCP(h home, list hugeList) (string, usage) {
	command, used := h.capped("mcp")
	input, output := must(command.StdinPipe()), bufio.NewReader(must(command.StdoutPipe()))
	check(command.Start())
	must(fmt.Fprintln(input, `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18"}}`))
	must(output.ReadString('\n'))
	arguments := strings.TrimPrefix(list.members(16*mib), `"args":`)
	must(fmt.Fprintf(input, `{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"eta_estimate","arguments":%s}}`+"\n",
		arguments))
	check(input.Close())
	reply, _ := output.ReadString('\n') // a crash leaves it empty
	_ = command.Wait()
	return reply, used()
}
