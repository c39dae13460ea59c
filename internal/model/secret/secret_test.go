package secret_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/partitura/partitura/compiler"
	"github.com/partitura/partitura/internal/base/codec"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/eval"
	"github.com/partitura/partitura/internal/model/secret"
	"github.com/partitura/partitura/internal/model/secret/sign"
)

func TestNames(t *testing.T) {
	for _, name := range strings.Fields("password db_password rootPassword DB_PASS adminpassword password2 api-key private_key client.secret tokens credential ssh_key sshKey signing_key db_pw shop/password") {
		if !sign.IsName(name) {
			t.Errorf("%s is not taken for a secret", name)
		}
	}
	for _, name := range strings.Fields("port token_type password_length private_key_file secret_name public_key key bypass passes_left secretary ssh_key_name ssh_public_key sort_key token_count secrets/region") {
		if sign.IsName(name) {
			t.Errorf("%s is taken for a secret", name)
		}
	}
}

const template = `tosca_definitions_version: tosca_simple_yaml_1_3
data_types:
  Login: {derived_from: tosca.datatypes.Credential}
node_types:
  Store:
    derived_from: tosca.nodes.Root
    properties:
      login: {type: Login}
      pin: {type: integer, metadata: {sensitive: "true"}}
      settings: {type: map, entry_schema: string}
      root_password: {type: string}
topology_template:
  inputs:
    word: {type: string, default: from-an-input}
  node_templates:
    db:
      type: Store
      properties:
        login: {user: admin, token: in-a-credential}
        pin: 90210
        settings: {colour: green, api_key: in-a-map}
        root_password: {get_input: word}
`

func masker(t *testing.T) *secret.Masker {
	t.Helper()
	c, problems := compiler.Compile(t.Context(), "-", compiler.Options{Stdin: strings.NewReader(template)})
	if c == nil {
		t.Fatal(problems)
	}
	m := &secret.Masker{}
	m.AddClout((*data.Map)(c), eval.New((*data.Map)(c), eval.Options{}))
	return m
}

func TestTextLosesEverySecretAndNothingElse(t *testing.T) {
	m := masker(t)
	m.Add("abc")
	m.Add("q7")
	m.Add("in-a-map-too")
	got := m.Text("admin:in-a-credential pin=90210 green in-a-map in-a-map-too from-an-input password -pabc q7 q77 x://u:p@ss@h/a@b")
	if want := strings.ReplaceAll("admin:# pin=# green # # # password -p# # q77 x://u:#@h/a@b", "#", secret.Mask); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestDataKeepsItsShape(t *testing.T) {
	const reference = `{$functionCall: {name: tosca.function.get_attribute, arguments: [{$primitive: SELF}, {$primitive: password}]}}`
	m := masker(t)
	for given, want := range map[string]string{
		`{pin: 1, port: 90210, open: true, login: {user: x}}`:                `{pin: "#", port: "#", open: true, login: "#"}`,
		`{password: {$primitive: x}, token: ` + reference + `}`:              `{password: {$primitive: "#"}, token: ` + reference + `}`,
		`{$map: [{$primitive: x, $key: {$primitive: secret}}]}`:              `{$map: [{$primitive: "#", $key: {$primitive: secret}}]}`,
		`{$functionCall: {arguments: [` + reference + `, {$primitive: x}]}}`: `{$functionCall: {arguments: [` + reference + `, {$primitive: "#"}]}}`,
	} {
		read := func(text string) any {
			datum, _, err := codec.Read("case", []byte(strings.ReplaceAll(text, "#", secret.Mask)))
			if err != nil {
				t.Fatal(err)
			}
			return datum
		}
		if got := m.Data(read(given)); !data.Equal(got, read(want)) {
			var shown bytes.Buffer
			_ = codec.Write(&shown, got, codec.JSON)
			t.Errorf("%s becomes %s", given, &shown)
		}
	}
}
