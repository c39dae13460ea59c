package clout_test

import (
	"bytes"
	"errors"
	"fmt"
	"log"
	"strings"

	"github.com/partitura/partitura/clout"
	"github.com/partitura/partitura/diag"
)

func ExampleClout_Write() {
	c, from, err := clout.Read(strings.NewReader(`
version: "1.0"
metadata: {partitura: {format: 1}}
properties: {tosca: {inputs: {}, outputs: {}}}
vertexes: {}
`), "empty.clout")
	if err != nil {
		log.Fatal(err)
	}
	var stored bytes.Buffer
	if err := c.Write(&stored, clout.CBOR); err != nil {
		log.Fatal(err)
	}
	_, to, err := clout.Read(&stored, "empty.cbor")
	fmt.Println(from, to, err)
	// Output: yaml cbor <nil>
}

// The error says what is wrong, and where.
func ExampleRead() {
	_, _, err := clout.Read(strings.NewReader("tosca_definitions_version: tosca_2_0"), "app.yaml")
	if problems, ok := errors.AsType[diag.Problems](err); ok {
		fmt.Println(problems[0].Code, problems[0].Range, problems[0].Message)
	}
	// Output: invalid-clout app.yaml:1:1 this is a TOSCA template, not a Clout
}
