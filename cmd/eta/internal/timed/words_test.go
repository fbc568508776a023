package timed

import (
	"strings"
	"testing"
)

func TestDescriptionsSayWhatRanAndHideValues(t *testing.T) {
	for line, want := range map[string][2]string{
		"npm run build":                        {"npm run build", "npm run build"},
		"make -j4 test":                        {"make test", "make -j4 test"},
		"make -k -j 4 test V=SECRET":           {"make test", "make -k -j4 test …"},
		"go test -race ./...":                  {"go test", "go test -r… …"},
		"./deploy.sh --token=SECRET prod":      {"deploy.sh prod", "deploy.sh --token=… prod"},
		"deploy --token SECRET":                {"deploy", "deploy --token …"},
		"deploy --token= SECRET":               {"deploy", "deploy --token=… …"},
		"deploy -token SECRET":                 {"deploy", "deploy -t… …"},
		"mysql -pSECRET":                       {"mysql", "mysql -p…"},
		"mysql -p1234":                         {"mysql", "mysql -p…"},
		"sign -k SECRET":                       {"sign", "sign -k …"},
		"env KEY=SECRET make":                  {"env make", "env … make"},
		"curl https://ann:SECRET@example.com/": {"curl", "curl …"},
		"sh -c SECRET":                         {"sh", "sh -c …"},
		"tool a b SECRET":                      {"tool a b", "tool a b …"},
		"tool -- SECRET":                       {"tool", "tool …"},
	} {
		got := describe(strings.Fields(line))
		if name := strings.Join(got.name, " "); name != want[0] || got.shown != want[1] {
			t.Errorf("%s: got %q and %q, want %q", line, name, got.shown, want)
		}
	}
}

func TestFormerNameIsTheReleasedOne(t *testing.T) {
	if got := formerName([]string{"make", "-j4", "test"}); got != "make #28a089" {
		t.Error(got)
	}
}
