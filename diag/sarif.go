package diag

import (
	"fmt"
	"io"
	"net/url"
	"path/filepath"
	"strings"
)

const sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

type object = map[string]any

// WriteSARIF writes the problems as a SARIF 2.1.0 log, with each code as a rule.
func (ps Problems) WriteSARIF(w io.Writer) error {
	rules, results := []object{}, []object{}
	ruleIndex := map[string]int{}
	for _, p := range ps {
		result := sarifResult(p)
		if p.Code != "" {
			if _, known := ruleIndex[p.Code]; !known {
				ruleIndex[p.Code] = len(rules)
				rules = append(rules, object{"id": p.Code})
			}
			result["ruleId"], result["ruleIndex"] = p.Code, ruleIndex[p.Code]
		}
		results = append(results, result)
	}
	run := object{
		"tool":       object{"driver": object{"name": "Partitura", "rules": rules}},
		"columnKind": "unicodeCodePoints",
		"results":    results,
	}
	return writeJSON(w, object{"$schema": sarifSchema, "version": "2.1.0", "runs": []object{run}})
}

func sarifResult(p Problem) object {
	result := object{"level": p.Severity.String()}
	if p.Range.File != "" {
		result["locations"] = []object{sarifLocation(p.Range, p.Excerpt)}
	}
	lines := []string{p.Message}
	var related []object
	for _, note := range p.Notes {
		if note.Range.File == "" {
			lines = append(lines, "note: "+note.Message)
			continue
		}
		location := sarifLocation(note.Range, note.Excerpt)
		location["id"], location["message"] = len(related), sarifMessage(note.Message)
		related = append(related, location)
	}
	if related != nil {
		result["relatedLocations"] = related
	}
	if p.Hint != "" {
		lines = append(lines, "hint: "+p.Hint)
	}
	result["message"] = sarifMessage(strings.Join(lines, "\n"))
	return result
}

// sarifMessage escapes what SARIF reads in plain text: [text](target) is a link, and {0} a placeholder.
func sarifMessage(text string) object {
	return object{"text": strings.NewReplacer("](", `\](`, "{", "{{", "}", "}}").Replace(text)}
}

func sarifLocation(r Range, excerpt string) object {
	physical := object{"artifactLocation": object{"uri": fileURI(r.File)}}
	if place := newJSONPlace(r, excerpt); place.Line > 0 {
		region := object{"startLine": place.Line}
		if place.Column > 0 {
			region["startColumn"], region["endColumn"] = place.Column, place.Column+max(1, place.Length)
		}
		physical["region"] = region
	}
	return object{"physicalLocation": physical}
}

func fileURI(file string) string {
	if u, err := url.Parse(file); err == nil && u.Host != "" {
		// String would keep these as they were written.
		u.RawPath, u.RawQuery = escapeStrays(u.RawPath), escapeStrays(u.RawQuery)
		return u.String()
	}
	u := url.URL{Path: filepath.ToSlash(file)}
	if filepath.IsAbs(file) {
		u.Scheme, u.Path = "file", "/"+strings.TrimPrefix(u.Path, "/")
	}
	return u.String()
}

// escapeStrays escapes what no URI may hold, and leaves the rest as the server knows it.
func escapeStrays(part string) string {
	var escaped strings.Builder
	for _, c := range []byte(part) {
		if c <= ' ' || c > '~' || strings.IndexByte("\"<>[\\]^`{|}", c) >= 0 {
			fmt.Fprintf(&escaped, "%%%02X", c)
		} else {
			escaped.WriteByte(c)
		}
	}
	return escaped.String()
}
