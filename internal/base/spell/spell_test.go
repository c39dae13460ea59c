package spell

import "testing"

func TestNearest(t *testing.T) {
	names := []string{"Worker", "description", "tosca.nodes.Compute", "db", "Größe"}
	for word, want := range map[string]string{
		"Wroker":             "Worker",
		"worker":             "Worker",
		"descripton":         "description",
		"tosca.nodes.Compte": "tosca.nodes.Compute",
		"Große":              "Größe",
		"vm":                 "",
		"properties":         "",
	} {
		if got := Nearest(word, names); got != want {
			t.Errorf("Nearest(%q) = %q, want %q", word, got, want)
		}
	}
}
