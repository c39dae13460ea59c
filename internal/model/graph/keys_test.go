package graph

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/partitura/partitura/internal/base/codec"
)

func TestEveryNamedKeyIsInTheDescription(t *testing.T) {
	var schema strings.Builder
	if err := codec.Write(&schema, Schema(), codec.JSON); err != nil {
		t.Fatal(err)
	}
	source, err := os.ReadFile("keys.go")
	if err != nil {
		t.Fatal(err)
	}
	for _, match := range regexp.MustCompile(`Key += (".*")`).FindAllStringSubmatch(string(source), -1) {
		if !strings.Contains(schema.String(), match[1]+":") {
			t.Errorf("no shape has the key %s", match[1])
		}
	}
}
