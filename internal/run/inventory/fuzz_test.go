package inventory

import (
	"os"
	"strings"
	"testing"
)

// An inventory is refused with a place, or binds hosts that ssh cannot take for options.
func FuzzRead(f *testing.F) {
	example, err := os.ReadFile("../../../examples/allocation/inventory.yaml")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(example)
	f.Add([]byte(`computes: {vm: {ssh: "me@[::1]:22", key: ~/k, known_hosts: h, address: a}, pool: [{local: true}, {queue: q}]}`))
	f.Fuzz(func(t *testing.T, src []byte) {
		inv, problems := Read("inventory.yaml", src)
		if (inv == nil) != problems.HasErrors() {
			t.Fatalf("got %v with the problems %v", inv, problems)
		}
		for _, problem := range problems {
			if problem.Range.File != "inventory.yaml" {
				t.Fatalf("no place: %v", problem)
			}
		}
		if inv == nil {
			return
		}
		for host, c := range inv.listed {
			if c.Local == (c.Hostname != "") || c.Local && c.Address == "" || strings.HasPrefix(c.Hostname, "-") || strings.HasPrefix(c.User, "-") {
				t.Fatalf("%s: %+v", host, c)
			}
		}
	})
}
