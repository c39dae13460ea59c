package main

import (
	"maps"
	"reflect"
	"testing"

	"github.com/dop251/goja"
	"github.com/dop251/goja/file"

	"github.com/partitura/partitura/library"
)

func TestPackIsFresh(t *testing.T) {
	want, err := withoutComments()
	if err != nil {
		t.Fatal(err)
	}
	if got, err := library.Own().Unpack(); err != nil || !maps.Equal(got, want) {
		t.Errorf("library/scripts.pack is stale (%v): run `go run ./internal/dev/pack`", err)
	}
}

// Only later releases run a pack, so no other test would see a fault of strip.
func TestPackedScriptsAreTheSamePrograms(t *testing.T) {
	stripped, err := withoutComments()
	if err != nil {
		t.Fatal(err)
	}
	tree := func(name, source string) reflect.Value {
		program, err := goja.Parse(name, "(function () {"+source+"\n})")
		if err != nil {
			t.Fatal(err)
		}
		return reflect.ValueOf(program.Body)
	}
	for name, source := range library.Embedded() {
		if !sameSyntax(tree(name, source), tree(name, stripped[name])) {
			t.Errorf("%s changes when it is packed", name)
		}
	}
}

// sameSyntax compares two trees without their positions and their spelling.
func sameSyntax(a, b reflect.Value) bool {
	if !a.IsValid() || !b.IsValid() || a.Type() != b.Type() {
		return !a.IsValid() && !b.IsValid()
	}
	switch a.Kind() {
	case reflect.Pointer, reflect.Interface:
		return sameSyntax(a.Elem(), b.Elem())
	case reflect.Slice:
		for i := range min(a.Len(), b.Len()) {
			if !sameSyntax(a.Index(i), b.Index(i)) {
				return false
			}
		}
		return a.Len() == b.Len()
	case reflect.Struct:
		for i := range a.NumField() {
			name := a.Type().Field(i).Name
			isSpelling := a.Field(i).Kind() == reflect.String && (name == "Source" || name == "Literal")
			if !isSpelling && name != "DeclarationList" && !sameSyntax(a.Field(i), b.Field(i)) {
				return false
			}
		}
		return true
	}
	return a.Type() == reflect.TypeFor[file.Idx]() || a.Equal(b)
}
