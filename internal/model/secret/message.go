package secret

import (
	"cmp"
	"slices"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/lazy"
	"github.com/partitura/partitura/internal/base/spell"
	"github.com/partitura/partitura/internal/base/yamltree"
	"github.com/partitura/partitura/internal/model/secret/sign"
)

// A message shows text in quotes and numbers bare. What follows "is not" is what was wanted.
var shownValue = lazy.Regexp(`"(?:[^"\\]|\\.)*"|\b(?:argument|item|limit of) \d+|-?\b\d[^\s,:\]}]*| is not .*`)

// A colon inside quotes may be a secret's own.
var subjectOfMessage = lazy.Regexp(`^(?:[a-z][\w ]*(?:"[^"]*"[a-z, ]*)*(?:at [^ ]+)?: )?`)

var joinedValue = lazy.Regexp(`"[\w.-]+[:=](?:[^"\\]|\\.)+"`)

// Blank masks every value in the problem about a secret. Its message may name the thing before a colon.
func Blank(problem *diag.Problem) {
	if kind, _, _ := strings.Cut(problem.Code, "-"); kind == "unknown" || kind == "missing" || kind == "unbound" || problem.Code == diag.CodeInvalidTarget {
		// These quote names, but with a slip in the separator the value has become part of one.
		problem.Message = joinedValue().ReplaceAllStringFunc(problem.Message, func(quoted string) string {
			if end := strings.IndexAny(quoted, ":="); sign.IsName(quoted[1:end]) {
				return quoted[:end+1] + Mask + `"`
			}
			return quoted
		})
		return
	}
	subject := subjectOfMessage().FindString(problem.Message)
	problem.Message = subject + BlankText(problem.Message[len(subject):])
	if BlankText(problem.Hint) != problem.Hint {
		problem.Hint = ""
	}
}

var yamlName = lazy.Regexp(`\b(alias|anchor|tag) "?[*&!]\S+`)

// BlankSyntax masks the aliases and tags that a problem names, since YAML takes a password that starts with * or ! for one.
func BlankSyntax(problem *diag.Problem) {
	problem.Message = yamlName().ReplaceAllString(problem.Message, "$1 "+Mask)
}

// BlankText masks every value in a part of a message.
func BlankText(text string) string {
	return shownValue().ReplaceAllStringFunc(text, func(match string) string {
		if strings.ContainsAny(match[:1], " ail") {
			return match
		}
		return Mask
	})
}

// Scrub takes the secrets that a YAML file holds out of the problems that lie in it. cache may be nil.
// isInput is nil for a template. For a file of inputs it tells the names that may be secret.
func (m *Masker) Scrub(problems diag.Problems, file string, content []byte, cache *yamltree.Cache, isInput func(name string) bool) {
	var places *secretPlaces
	isOn := func(at diag.Range, excerpt string) bool {
		if at.File != file || at.Line == 0 {
			return false
		}
		if places == nil {
			places = m.findPlaces(file, content, cache, isInput)
			places.addMisfits(problems, file)
			places.addMisspelt(problems, file, isInput != nil)
		}
		return places.lines[at.Line] || places.unread && (isInput != nil || m.MayHold(excerpt))
	}
	for i := range problems {
		problem := &problems[i]
		if isOn(problem.Range, problem.Excerpt) {
			problem.Excerpt, problem.Message = "", sign.MaskURLs(problem.Message)
			BlankSyntax(problem)
			if places.starts[[2]int{problem.Range.Line, problem.Range.Column}] {
				Blank(problem)
			}
		}
		problem.Notes = slices.Clone(problem.Notes)
		for j := range problem.Notes {
			if note := &problem.Notes[j]; isOn(note.Range, note.Excerpt) {
				note.Excerpt = ""
			}
		}
	}
}

// Unquote is Scrub for a file that is no template. It returns the problems without the quoted lines that may hold a secret, or without any.
func Unquote(problems diag.Problems, all bool) diag.Problems {
	m, problems := &Masker{}, slices.Clone(problems)
	drop := func(excerpt *string) {
		if all || m.MayHold(*excerpt) || loginPassword().MatchString(*excerpt) {
			*excerpt = ""
		}
	}
	for i := range problems {
		problem := &problems[i]
		drop(&problem.Excerpt)
		problem.Notes = slices.Clone(problem.Notes)
		for j := range problem.Notes {
			drop(&problem.Notes[j].Excerpt)
		}
	}
	return problems
}

var loginPassword = lazy.Regexp(`(\w:)\S+@`)

// MaskLogin masks the password in USER:PASSWORD@HOST.
func MaskLogin(text string) string {
	return loginPassword().ReplaceAllString(text, "${1}"+Mask+"@")
}

type secretPlaces struct {
	*Masker
	lines map[int]bool
	// starts has the line and column of each secret, and keys those of each key.
	starts, keys map[[2]int]bool
	seen         map[*yamltree.Node]bool
	// unread is set if the file is not valid YAML.
	unread bool
}

func (m *Masker) findPlaces(file string, content []byte, cache *yamltree.Cache, isInput func(string) bool) *secretPlaces {
	trees, problems := cache.ParseAll(file, content)
	p := &secretPlaces{Masker: m, lines: map[int]bool{}, starts: map[[2]int]bool{}, keys: map[[2]int]bool{}, seen: map[*yamltree.Node]bool{}, unread: problems.HasErrors()}
	for _, tree := range trees {
		if isInput == nil || tree == nil || tree.Kind != yamltree.Map {
			p.walk(tree, isInput != nil)
			continue
		}
		for key, value := range tree.Entries() {
			isSecret := isInput(key.Text)
			// A slip such as name:value makes the value part of the key.
			p.lines[int(key.Line)] = p.lines[int(key.Line)] || isSecret
			p.walk(value, isSecret)
		}
	}
	return p
}

// addMisfits adds the lines of the values that their messages mask. In the wrong shape, no name tells that they are secrets.
func (p *secretPlaces) addMisfits(problems diag.Problems, file string) {
	for _, problem := range problems {
		if at := problem.Range; at.File == file && problem.Code != diag.CodeConstraint && strings.Contains(problem.Message, Mask) {
			p.lines[at.Line] = true
		}
	}
}

var suggestion = lazy.Regexp(`did you mean "([^"]+)"`)

// addMisspelt adds the lines whose unknown key may be meant as a secret's name.
func (p *secretPlaces) addMisspelt(problems diag.Problems, file string, isInputs bool) {
	for _, problem := range problems {
		meant := suggestion().FindStringSubmatch(problem.Hint)
		if problem.Range.File == file && (isInputs && problem.Code == diag.CodeUnknownProperty || meant != nil && p.HidesInput(meant[1]) && p.keys[[2]int{problem.Range.Line, problem.Range.Column}]) {
			p.lines[problem.Range.Line] = true
		}
	}
}

func (p *secretPlaces) walk(n *yamltree.Node, isSecret bool) {
	if n == nil || n.Anchored && p.seen[n] && !isSecret || n.Anchored && p.starts[[2]int{int(n.Line), int(n.Column)}] {
		return
	}
	if n.Anchored {
		p.seen[n] = true
	}
	switch {
	case isSecret && n.Kind != yamltree.Null && n.Kind != yamltree.Bool:
		p.starts[[2]int{int(n.Line), int(n.Column)}] = true
		p.lines[int(n.Line)] = p.lines[int(n.Line)] || n.IsScalar()
	case n.IsScalar() && sign.MaskURLs(n.Text) != n.Text:
		p.lines[int(n.Line)] = true
	}
	if n.Kind == yamltree.List {
		for _, item := range n.Items {
			p.walk(item, isSecret)
		}
	}
	for key, value := range n.Entries() {
		hidden := isSecret || p.HidesInput(key.Text) || strings.EqualFold(textOf(value.Get("metadata").Get("sensitive")), "true")
		p.keys[[2]int{int(key.Line), int(key.Column)}] = true
		if hidden && value.Kind == yamltree.Null && strings.ContainsAny(key.Text, ":=") {
			p.walk(key, true)
		}
		if slices.Contains(comparisons, key.Text) && slices.ContainsFunc(value.Items, p.readsSecret) {
			for _, item := range value.Items {
				p.walk(item, !p.readsSecret(item))
			}
			continue
		}
		if !hidden || isSecret || value.Kind != yamltree.Map {
			p.walk(value, hidden)
			continue
		}
		// In a template it is a definition, a credential or a call.
		for key, part := range value.Entries() {
			p.walk(part, slices.Contains(holdersOfSecrets, cmp.Or(spell.Nearest(key.Text, holdersOfSecrets), key.Text)) || p.Hides(key.Text))
		}
	}
}

// What a secret is compared with gives it away.
var comparisons = []string{"$equal", "$valid_values", "$matches", "$has_prefix", "$has_suffix", "$contains"}

func (p *secretPlaces) readsSecret(n *yamltree.Node) bool {
	for function, path := range n.Entries() {
		if path.Kind == yamltree.List && len(path.Items) > 0 {
			path = path.Items[len(path.Items)-1]
		}
		if strings.HasPrefix(function.Text, "$get_") && p.HidesInput(path.Text) {
			return true
		}
	}
	return false
}

var holdersOfSecrets = []string{"default", "value", "keys", "token", "equal", "valid_values"}

func textOf(n *yamltree.Node) string {
	if n == nil {
		return ""
	}
	return n.Text
}

var writtenKey = lazy.Regexp(`([\w.-]+)["']?\s*:`)

// MayHold reports whether a text, which need not be valid YAML, has a secret's name as a key or a URL with a password.
func (m *Masker) MayHold(text string) bool {
	return sign.MaskURLs(text) != text ||
		slices.ContainsFunc(writtenKey().FindAllStringSubmatch(text, -1), func(match []string) bool { return m.HidesInput(match[1]) })
}
