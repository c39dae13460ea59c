package compiler_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"testing/fstest"

	"github.com/partitura/partitura/clout"
	"github.com/partitura/partitura/compiler"
	"github.com/partitura/partitura/js"
)

// One compiled Clout serves any number of inputs.
func ExampleCompile() {
	files := fstest.MapFS{"app.yaml": {Data: []byte(`
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  inputs:
    port: {type: integer, default: 80}
  node_templates:
    server: {type: Compute}
  outputs:
    address: {value: {concat: ["localhost:", {get_input: port}]}}
`)}}
	ctx := context.Background()
	c, problems := compiler.Compile(ctx, "app.yaml", compiler.Options{FS: files, Offline: true})
	if problems.HasErrors() {
		log.Fatal(problems)
	}
	for _, port := range []string{"8080", "9090"} {
		result, problems := js.Run(ctx, c, "tosca.outputs", js.Options{Inputs: js.Inputs{Values: map[string]string{"port": port}}})
		if problems.HasErrors() {
			log.Fatal(problems)
		}
		if err := result.Write(os.Stdout, clout.YAML); err != nil {
			log.Fatal(err)
		}
	}
	// Output:
	// address: localhost:8080
	// address: localhost:9090
}

func ExampleValidate() {
	files := fstest.MapFS{"app.yaml": {Data: []byte(`
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates:
    server: {type: Compte}
`)}}
	for _, problem := range compiler.Validate(context.Background(), "app.yaml", compiler.Options{FS: files}) {
		fmt.Println(problem.Range, problem.Code, problem.Hint)
	}
	// Output: app.yaml:5:20 unknown-type did you mean "Compute"?
}
