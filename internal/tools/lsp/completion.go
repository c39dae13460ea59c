package lsp

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/partitura/partitura/internal/base/yamltree"
	"github.com/partitura/partitura/internal/load/csar"
)

// placeholder takes the place of the word that is being typed, which may be
// empty or read as something else. The parser then says what it wanted there.
const placeholder = "partitura-cursor"

// Beyond this many choices, the editor is told to ask again as the word grows.
const mostChoices = 500

// word is the name around the cursor, and the rest of its line.
type word struct {
	before, typed, untyped, after string
}

func wordAt(line string, offset int) word {
	const breaks = " \t,[]{}\"'"
	start := strings.LastIndexAny(line[:offset], breaks) + 1
	if strings.HasPrefix(line[start:offset], ":") {
		start++
	}
	end := len(line)
	if i := strings.IndexAny(line[offset:], breaks); i >= 0 {
		end = offset + i
	}
	untyped := strings.TrimSuffix(line[offset:end], ":")
	return word{line[:start], line[start:offset], untyped, line[offset+len(untyped):]}
}

func (w word) isQuoted() bool {
	return w.before != "" && isQuote(w.before[len(w.before)-1])
}

// endings are what may have to follow the word: a colon where it could be a new key, or nothing.
func (w word) endings() []string {
	before := strings.TrimRight(w.before, " \t")
	_, awaited := scanLine(before)
	startsEntry := strings.Trim(before, " -") == "" ||
		len(awaited) > 0 && awaited[len(awaited)-1] == '}' && strings.ContainsAny(before[len(before)-1:], "{,")
	if startsEntry && !strings.HasPrefix(strings.TrimLeft(w.after, " "), ":") {
		return []string{": ", ""}
	}
	return []string{""}
}

// draft is the file with the placeholder and an ending in the place of the word.
type draft struct {
	lines  []string
	ending string
}

// drafts returns the readings of the word that are YAML. Other lines are mended only if there is none.
func (q question) drafts(ctx context.Context, w word) []draft {
	var sound, broken []draft
	for _, ending := range w.endings() {
		d := draft{slices.Clone(q.lines), ending}
		d.lines[q.line] = w.before + placeholder + ending + w.after
		if faultyLine(d.lines) < 0 {
			sound = append(sound, d)
		} else {
			broken = append(broken, d)
		}
	}
	if sound != nil {
		return sound
	}
	for i := range broken {
		broken[i].lines = mend(ctx, broken[i].lines, q.line)
	}
	return broken
}

func (q question) complete(ctx context.Context) any {
	w := wordAt(q.lines[q.line], q.offset)
	replaced := protocol.Range{
		Start: protocol.Position{Line: uint32(q.line), Character: unitsIn(w.before)},
		End:   protocol.Position{Line: uint32(q.line), Character: unitsIn(w.before + w.typed + w.untyped)},
	}
	list := &protocol.CompletionList{Items: []protocol.CompletionItem{}}
	offered := map[string]bool{}
	for _, d := range q.drafts(ctx, w) {
		spot := q.inspect(ctx, d.lines, len(w.before))
		choices := spot.Choices
		if spot.IsImport {
			choices, list.IsIncomplete = q.filesAt(w.typed), true
		}
		if len(choices) > mostChoices {
			choices, list.IsIncomplete = narrow(choices, w.typed), true
		}
		for _, choice := range choices {
			if !offered[choice.Name] && !strings.Contains(choice.Name, placeholder) {
				offered[choice.Name] = true
				edit := &protocol.TextEdit{Range: replaced, NewText: w.spell(choice) + d.ending}
				list.Items = append(list.Items, newItem(choice, edit, len(list.Items)))
			}
		}
	}
	return list
}

func narrow(choices []symbol, typed string) []symbol {
	typed = strings.ToLower(typed)
	choices = slices.DeleteFunc(choices, func(s symbol) bool { return !strings.Contains(strings.ToLower(s.Name), typed) })
	return choices[:min(len(choices), mostChoices)]
}

// filesAt lists what could be imported from the folder that a path has got to.
func (q question) filesAt(typed string) (files []symbol) {
	folder, _ := path.Split(typed)
	onDisk := filepath.Join(filepath.Dir(q.path), filepath.FromSlash(folder))
	entries, _ := os.ReadDir(onDisk)
	for _, entry := range entries {
		switch name := entry.Name(); {
		case strings.HasPrefix(name, ".") || filepath.Join(onDisk, name) == q.path:
		case entry.IsDir():
			files = append(files, symbol{Kind: "folder", Name: folder + name + "/"})
		case csar.IsYAML(name) || csar.FormatOf(name) != "":
			files = append(files, symbol{Kind: "file", Name: folder + name})
		}
	}
	return files
}

// spell writes a choice so that YAML reads it back as it is.
func (w word) spell(choice symbol) string {
	name := choice.Name
	quoted, _ := json.Marshal(name)
	switch {
	case strings.HasSuffix(w.before, `"`):
		return string(quoted[1 : len(quoted)-1])
	case w.isQuoted():
		return strings.ReplaceAll(name, "'", "''")
	case choice.IsBare:
		return name
	}
	list, _ := yamltree.Parse("", []byte("["+name+"]"))
	if list != nil && len(list.Items) == 1 && list.Items[0].Kind == yamltree.String && list.Items[0].Text == name {
		return name
	}
	return string(quoted)
}

func newItem(choice symbol, edit *protocol.TextEdit, rank int) protocol.CompletionItem {
	item := protocol.CompletionItem{
		Label:    choice.Name,
		Kind:     itemKind(choice.Kind),
		SortText: protocol.NewOptional(fmt.Sprintf("%04d", rank)),
		TextEdit: edit,
	}
	if choice.Detail != "" {
		item.Detail = protocol.NewOptional(choice.Detail)
	}
	if choice.Description != "" {
		item.Documentation = protocol.String(choice.Description)
	}
	return item
}

func itemKind(kind string) protocol.CompletionItemKind {
	switch kind {
	case "key", "keyword":
		return protocol.CompletionItemKindKeyword
	case "property", "attribute", "input":
		return protocol.CompletionItemKindProperty
	case "capability", "requirement", "artifact":
		return protocol.CompletionItemKindField
	case "interface":
		return protocol.CompletionItemKindInterface
	case "operation", "notification":
		return protocol.CompletionItemKindMethod
	case "function":
		return protocol.CompletionItemKindFunction
	case "node", "group", "relationship template", "repository":
		return protocol.CompletionItemKindReference
	case "file":
		return protocol.CompletionItemKindFile
	case "folder":
		return protocol.CompletionItemKindFolder
	}
	if strings.HasSuffix(kind, " type") {
		return protocol.CompletionItemKindClass
	}
	return protocol.CompletionItemKindValue
}
