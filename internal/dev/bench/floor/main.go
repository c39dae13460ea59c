// Command floor parses one file with yaml.v3 and does nothing else. The
// benchmark compares the compiler with it.
package main

import (
	"log"
	"os"

	"gopkg.in/yaml.v3"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: floor FILE")
	}
	text, err := os.ReadFile(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	var root yaml.Node
	if err := yaml.Unmarshal(text, &root); err != nil {
		log.Fatal(err)
	}
}
