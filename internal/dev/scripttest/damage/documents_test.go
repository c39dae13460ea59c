package damage_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/partitura/partitura/clout"
	"github.com/partitura/partitura/compiler"
	"github.com/partitura/partitura/internal/base/codec"
	"github.com/partitura/partitura/js"
)

// fuzzDocument gives a script a document that it must accept, or refuse in its own words. A fuzzer
// sees nothing of the branches in JavaScript, so a seed other than 0 also changes one value.
func fuzzDocument(f *testing.F, c *clout.Clout, script, name string, others []js.Document, samples ...[]byte) {
	for _, sample := range samples {
		for seed := range uint64(8) {
			f.Add(sample, seed)
		}
	}
	f.Fuzz(func(t *testing.T, text []byte, seed uint64) {
		datum, _, err := codec.Read(name, text)
		if err != nil {
			return
		}
		if all := places(datum); seed != 0 && len(all) > 0 {
			random := rand.New(rand.NewPCG(seed, 0))
			text = encode(t, change(datum, pick(random, all), pick(random, oddities)), codec.YAML)
		}
		documents := append([]js.Document{{Name: name, File: name, Data: text}}, others...)
		result, problems := js.Run(t.Context(), c, script, js.Options{Documents: documents, Timeout: 20 * time.Second})
		if result != nil && script == "tosca.merge" {
			_, problems = js.Run(t.Context(), result.Clout, "tosca.consolidate", js.Options{Timeout: 20 * time.Second})
		}
		if problem, found := crash(problems); found {
			t.Fatalf("%v %v\n%s", problem, problem.Notes, text)
		}
	})
}

func FuzzInventory(f *testing.F) {
	fuzzDocument(f, compile(f, "allocation/service.yaml", compiler.Options{}), "tosca.allocate", "inventory", nil, example(f, "allocation/inventory.yaml"))
}

const fullComposition = `
connections:
  - {source: php/app, requirement: database, target: mysql/db}
choreographies:
  install:
    participants: {php: php/install, mysql: mysql/install, wire: php/set_endpoint}
    messages:
      - {name: up, from: php, to: wire, after: apache.Standard.start, race: first}
      - {from: mysql, to: php, after: db.Standard.start, before: app.Standard.start}
      - {from: mysql, to: wire, data: {endpoint: db_endpoint, database: db_name, password: db_password}}
      - {from: wire, to: php, reply: up}
`

func lampParts(t testing.TB) []js.Document {
	return []js.Document{
		document(t, "php", withoutScripts(compile(t, "lamp/php.yaml", compiler.Options{Unresolved: true}))),
		document(t, "mysql", withoutScripts(compile(t, "lamp/mysql.yaml", compiler.Options{Unresolved: true}))),
	}
}

func FuzzComposition(f *testing.F) {
	fuzzDocument(f, emptyClout(f), "tosca.merge", "composition", lampParts(f), example(f, "lamp/composition.yaml"), []byte(fullComposition))
}
