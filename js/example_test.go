package js_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/partitura/partitura/clout"
	"github.com/partitura/partitura/compiler"
	"github.com/partitura/partitura/js"
)

func compiled() *clout.Clout {
	c, problems := compiler.Compile(context.Background(), "-", compiler.Options{Stdin: strings.NewReader(`
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates:
    server: {type: Compute}
    web: {type: WebServer, requirements: [{host: server}]}
`)})
	if problems.HasErrors() {
		log.Fatal(problems)
	}
	return c
}

func ExampleRun() {
	result, problems := js.Run(context.Background(), compiled(), "edges.js", js.Options{
		Arguments: map[string]string{"node": "web"},
		Source: []byte(`
			const { args, clout, output } = require('partitura');
			output(clout.vertexes['node:' + args.node].edgesOut.map((edge) => edge.targetID));`),
	})
	if problems.HasErrors() {
		log.Fatal(problems)
	}
	if err := result.Write(os.Stdout, clout.YAML); err != nil {
		log.Fatal(err)
	}
	// Output: - node:server
}

// The script travels with the new Clout, and the old one stays as it was.
func ExamplePutScript() {
	before := compiled()
	after, err := js.PutScript(before, "my.hello", `require('partitura').output('hello')`)
	if err != nil {
		log.Fatal(err)
	}
	_, inBefore := js.Script(before, "my.hello")
	_, inAfter := js.Script(after, "my.hello")
	fmt.Println(inBefore, inAfter)
	// Output: false true
}
