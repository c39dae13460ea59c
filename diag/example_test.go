package diag_test

import (
	"log"
	"os"

	"github.com/partitura/partitura/diag"
)

func ExampleProblems_WriteText() {
	problems := diag.Problems{{
		Code:    "unknown-type",
		Message: `unknown node type "Compte"`,
		Range:   diag.Range{File: "app.yaml", Line: 5, Column: 7, Length: 6},
		Excerpt: "type: Compte",
		Hint:    `did you mean "Compute"?`,
	}}
	if err := problems.WriteText(os.Stdout, false); err != nil {
		log.Fatal(err)
	}
	// Output:
	// app.yaml:5:7: error[unknown-type]: unknown node type "Compte"
	//     5 | type: Compte
	//       |       ^^^^^^
	//   hint: did you mean "Compute"?
	//
	// 1 error
}
