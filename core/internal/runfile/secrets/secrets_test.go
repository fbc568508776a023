package secrets

import "testing"

func TestSecretsAreHidden(t *testing.T) {
	for command, want := range map[string]string{
		"API_KEY=abc PGPASSWORD='a b' ./load 1":          "API_KEY=*** PGPASSWORD=*** ./load 1",
		"up --token abc --db-pass=x --no-auth --size 3":  "up --token *** --db-pass=*** --no-auth --size 3",
		"git clone https://me:p@ss@git.example/a@b":      "git clone https://***@git.example/a@b",
		"curl 'https://x.example/?apiKey=abc&page=2'":    "curl 'https://x.example/?apiKey=***&page=2'",
		`curl -H "Authorization: Bearer abc" -u me:pw 3`: `curl -H "Authorization: Bearer *** -u *** 3`,
		`post '{"secret": "a b", "n": 1}'`:               `post '{"secret": ***, "n": 1}'`,
		`sh -c up\ --token\ abc`:                         `sh -c up\ --token\ ***`,
		"python -u run.py key max_tokens=9 keyword=é":    "python -u run.py key max_tokens=9 keyword=é",
		`TOKEN="never closed \`:                          "TOKEN=***",
	} {
		if got := Hide(command); got != want {
			t.Errorf("\n got %s\nwant %s", got, want)
		}
	}
}
