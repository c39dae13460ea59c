package secret

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/lazy"
	"github.com/partitura/partitura/internal/model/secret/sign"
	"github.com/partitura/partitura/internal/model/values"
)

// This file searches for the text of secrets. That is for what has been through
// a program that we cannot follow: logs, operations' outputs, users' scripts.

// A shorter secret is masked only where it is a whole word: inside one it would match by chance all the time.
const shortestPart = 3

// An address or a version is one word.
var word = lazy.Regexp(`\d+(?:\.\d+)+|[\pL\pN]+`)

// Add learns a secret's value, as plain data.
func (m *Masker) Add(plain any) {
	switch plain := plain.(type) {
	case nil, bool:
	case []any:
		for _, item := range plain {
			m.Add(item)
		}
	case *data.Map:
		if values.KindOf(plain) != values.Map {
			m.Add(values.Text(plain))
			return
		}
		for key, item := range plain.All() {
			if !plain.Has("token") || !IsPublicPart(key) {
				m.Add(item)
			}
		}
	default:
		text := values.Text(plain)
		m.addText(text)
		if len(text) >= shortestPasted {
			m.lock.Lock()
			defer m.lock.Unlock()
			if m.long == nil {
				m.long = &Masker{}
			}
			m.long.addText(text)
		}
	}
}

func (m *Masker) addText(text string) {
	m.lock.Lock()
	defer m.lock.Unlock()
	if text != "" && !m.texts[text] {
		if m.texts == nil {
			m.texts = map[string]bool{}
		}
		m.texts[text], m.replacer = true, nil
	}
}

// Learn notes the secrets in plain data that stands under a name.
func (m *Masker) Learn(name string, plain any) {
	if m.Hides(name) {
		m.Add(plain)
		return
	}
	switch plain := plain.(type) {
	case string:
		for _, password := range sign.URLPasswords(plain) {
			unescaped, _ := url.PathUnescape(password)
			m.Add([]any{password, unescaped})
		}
	case []any:
		for _, item := range plain {
			m.Learn("", item)
		}
	case *data.Map:
		for key, item := range plain.All() {
			m.Learn(key, item)
		}
	}
}

// Text masks the known secrets in a text, and the password of any URL.
func (m *Masker) Text(text string) string {
	m.lock.Lock()
	defer m.lock.Unlock()
	if m.texts[text] {
		return Mask
	}
	if m.replacer == nil {
		m.prepareSearch()
	}
	text = m.replacer.Replace(text)
	if m.hasShort {
		text = word().ReplaceAllStringFunc(text, func(word string) string {
			if m.texts[word] {
				return Mask
			}
			return word
		})
	}
	return sign.MaskURLs(text)
}

// IsIn reports whether a known secret is in a text.
func (m *Masker) IsIn(text string) bool {
	return m.KnowsValues() && m.Text(text) != text
}

func (m *Masker) prepareSearch() {
	sought := map[string]bool{}
	for text := range m.texts {
		if len(text) < shortestPart && word().FindString(text) == text {
			m.hasShort = true
			continue
		}
		for _, form := range formsOf(text) {
			if len(form) >= shortestPart || form == text && len(text) > 1 {
				sought[form] = true
			}
		}
	}
	// Of two secrets that start alike, the longer must win.
	longestFirst := func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) }
	var pairs []string
	for _, form := range slices.SortedFunc(maps.Keys(sought), longestFirst) {
		pairs = append(pairs, form, Mask)
	}
	m.replacer = strings.NewReplacer(pairs...)
}

// formsOf returns the ways in which programs commonly write a text, whole and line by line.
func formsOf(text string) []string {
	inner := func(quoted string) string { return quoted[1 : len(quoted)-1] }
	inJSON, _ := json.Marshal(text)
	forms := []string{
		inner(strconv.Quote(text)), inner(string(inJSON)), url.QueryEscape(text), url.PathEscape(text),
		base64.RawStdEncoding.EncodeToString([]byte(text)), dollarQuoted(text, false), dollarQuoted(text, true),
	}
	parts := []string{text}
	for line := range strings.Lines(text) {
		parts = append(parts, strings.TrimSpace(line))
	}
	parts = append(parts, splitByShell(text)...)
	for _, part := range slices.Compact(parts) {
		// With set -x, bash and busybox each have their way to put a quote between quotes. YAML doubles it.
		for _, quote := range []string{`'`, `'\''`, `'"'"'`, `''`} {
			forms = append(forms, strings.NewReplacer("'", quote, shellQuote, "'").Replace(part))
		}
	}
	return forms
}

// shellQuote stands for a quote that a shell adds, as no secret that reaches a shell has this byte.
const shellQuote = "\x00"

// splitByShell returns how set -x shows a text of several words that a script has left unquoted.
// The first and last words may be quoted for the sake of what they are joined to.
func splitByShell(text string) (forms []string) {
	words := strings.Fields(text)
	if len(words) < 2 {
		return nil
	}
	for ends := range 4 {
		quoted := slices.Clone(words)
		for i, word := range words {
			if strings.ContainsAny(word, "'\"\\|&;()<>!{}*[?]^$`") || i == 0 && ends&1 != 0 || i == len(words)-1 && ends&2 != 0 {
				quoted[i] = shellQuote + word + shellQuote
			}
		}
		forms = append(forms, strings.Trim(strings.Join(quoted, " "), shellQuote))
	}
	return append(forms, strings.Join(words, " "))
}

// dollarQuoted returns the inside of $'…', which bash traces for text with a control character, or in the C locale.
func dollarQuoted(text string, onlyASCII bool) string {
	const special, letters = "\a\b\x1b\f\n\r\t\v\\'", `abEfnrtv\'`
	var quoted strings.Builder
	for _, c := range []byte(text) {
		switch at := strings.IndexByte(special, c); {
		case at >= 0:
			quoted.Write([]byte{'\\', letters[at]})
		case c < ' ' || c == unicode.MaxASCII || onlyASCII && c > unicode.MaxASCII:
			fmt.Fprintf(&quoted, `\%03o`, c)
		default:
			quoted.WriteByte(c)
		}
	}
	return quoted.String()
}
