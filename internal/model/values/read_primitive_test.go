package values

import (
	"strings"
	"testing"

	"github.com/partitura/partitura/internal/base/data"
)

func TestPrimitivesInEveryVersion(t *testing.T) {
	const integerRange = " is out of the range of a 64-bit integer (integers run from -9223372036854775808 to 9223372036854775807)"
	cases := []readCase{
		{"string", `no`, `"no"`, ""},
		{"string", `2024-01-15`, `"2024-01-15"`, ""},
		{"string", `""`, `""`, ""},
		{"string", `~`, "", "error[wrong-type] null is not a string"},
		{"string", `[a, 1]`, "", `error[wrong-type] the list ["a", 1] is not a string`},
		{"integer", `0xFFFF0000`, "4294901760", ""},
		{"integer", `0o755`, "493", ""},
		{"integer", `-9223372036854775808`, "-9223372036854775808", ""},
		{"integer", `9223372036854775808`, "", "error[invalid-value] 9223372036854775808" + integerRange},
		{"integer", `1.0`, "", "error[wrong-type] the float 1.0 is not an integer"},
		{"integer", `two`, "", `error[wrong-type] the string "two" is not an integer`},
		{"integer", `"80"`, "", `error[wrong-type] the string "80" is not an integer (write it without quotes)`},
		{"float", `1.23015e+3`, "1230.15", ""},
		{"float", `-0.0`, "-0.0", ""},
		{"float", `-.inf`, "-.inf", ""},
		{"float", `.NaN`, ".nan", ""},
		{"float", `1.8e+308`, ".inf", "warning[non-standard] 1.8e+308 is out of the range of a 64-bit float, and is read as infinite (write .inf)"},
		{"boolean", `false`, "false", ""},
		{"boolean", `0`, "", "error[wrong-type] the integer 0 is not a boolean"},
		{"boolean", `"true"`, "", `error[wrong-type] the string "true" is not a boolean (write true, without quotes)`},
		{"nil", `null`, "null", ""},
		{"null", `""`, "", `error[wrong-type] the string "" is not null`},
		{"bytes", `""`, `""`, ""},
		{"bytes", `"aGVs bG8="`, `"aGVs bG8="`, ""},
		{"bytes", `hello`, "", `error[invalid-value] "hello" is not Base64 text`},
		{"bytes", `null`, "", "error[wrong-type] null is not Base64 text"},
		{"", `[1, 1.0, "1", ~, True, 18446744073709551615]`, `[1, 1.0, "1", null, true, 18446744073709551615]`, ""},
		{"", `18446744073709551617`, "", "error[invalid-value] 18446744073709551617" + integerRange},
	}
	checkReads(t, tosca1, cases)
	checkReads(t, tosca2, cases)
}

func TestTOSCA1Warns(t *testing.T) {
	checkReads(t, tosca1, []readCase{
		{"string", `0123`, `"0123"`, `warning[non-standard] the integer 0123 is read as a string (write "0123")`},
		{"string", `True`, `"True"`, `warning[non-standard] the boolean True is read as a string (write "True")`},
		{"string", `$$a`, `"$$a"`, ""},
		{"float", `10`, "10.0", "warning[non-standard] the integer 10 is read as a float (write 10.0)"},
		{"boolean", `False`, "false", ""},
		{"boolean", `yes`, "true", "warning[non-standard] yes is a boolean only in YAML 1.1 (write true)"},
		{"version", `14.10`, `"14.10"`, `warning[non-standard] the float 14.10 is read as a version (write "14.10")`},
		{"version", `7`, `"7"`, `warning[non-standard] the version 7 has no minor number (write "7.0")`},
		{"version", `"0"`, `"0"`, ""},
		{"version", `0.0.0.beta`, "", `error[invalid-value] "0.0.0.beta" is not a version: version zero cannot have a qualifier`},
		{"timestamp", `!!timestamp 1975-09-15t12:34:56.7+02:00`, `"1975-09-15T12:34:56.7+02:00"`, ""},
		{"timestamp", `2001-1-4 2:59:43.10`, `"2001-01-04T02:59:43.1Z"`, ""},
	})
}

func TestTOSCA2Refuses(t *testing.T) {
	checkReads(t, tosca2, []readCase{
		{"string", `0.1`, "", `error[wrong-type] the float 0.1 is not a string (write "0.1")`},
		{"float", `10`, "10.0", ""},
		{"boolean", `False`, "", "error[invalid-value] False is not a boolean in TOSCA 2.0, which has them in lower case (write false)"},
		{"boolean", `no`, "", `error[wrong-type] the string "no" is not a boolean (write false, without quotes)`},
		{"bytes", `!!binary aGk=`, "", "error[invalid-value] TOSCA 2.0 does not allow the tag !!binary (write the Base64 text as a string)"},
		{"version", `6.1`, "", `error[wrong-type] the float 6.1 is not a version (write "6.1")`},
		{"version", `"7"`, "", `error[invalid-value] the version "7" has no minor number (write "7.0")`},
		{"timestamp", `!!timestamp 2001-12-14`, "", `error[invalid-value] TOSCA 2.0 does not allow the tag !!timestamp (write "2001-12-14T00:00:00Z")`},
		{"timestamp", `2001-12-14 21:59:43.10`, "", `error[invalid-value] "2001-12-14 21:59:43.10" is not an RFC 3339 timestamp, ` +
			`which has a T before the time and a zone after it (for UTC, write "2001-12-14T21:59:43.1Z")`},
		{"timestamp", `1975-09-15 12:34:56.7 +2`, `"1975-09-15T12:34:56.7+02:00"`,
			`warning[non-standard] "1975-09-15 12:34:56.7 +2" is not an RFC 3339 timestamp (write "1975-09-15T12:34:56.7+02:00")`},
		{"", `{$$a: [$$$b, a$$]}`, `{"$a": ["$$b", "a$$"]}`, ""},
	})
}

func TestQuirks(t *testing.T) {
	checkReads(t, Reader{QuietStrings: true, YAMLTimestamps: true}, []readCase{
		{"string", `1.10`, `"1.10"`, ""},
		{"version", `1.10`, `"1.10"`, ""},
		{"version", `5`, `"5"`, ""},
		{"timestamp", `!!timestamp 2001-12-14 21:59:43`, `"2001-12-14T21:59:43Z"`, ""},
	})
}

func TestQuantities(t *testing.T) {
	const size, sizeUnits = "scalar-unit.size", " (the units are B, kB, KiB, MB, MiB, GB, GiB, TB, TiB)"
	checkReads(t, tosca1, []readCase{
		{size, `1.1 GB`, `"1100000000 B"`, ""},
		{size, `4gb`, `"4000000000 B"`, ""},
		{size, `4   GiB`, `"4294967296 B"`, ""},
		{size, `1.23 GiB`, `"1320702444 B"`, ""},
		{size, `9007199254740993 B`, `"9007199254740993 B"`, ""},
		{size, `1e-999999999 B`, `"0 B"`, ""},
		{size, `10`, "", "error[invalid-value] 10 has no unit" + sizeUnits},
		{size, `GB`, "", `error[invalid-value] "GB" does not start with a number (write a number and a unit, such as "10 B")`},
		{size, `4 G`, "", `error[invalid-value] "4 G" has the unit "G", which scalar-unit.size does not have` + sizeUnits},
		{size, strings.Repeat("1", 401) + "B", "", `error[limit] the number in "` + strings.Repeat("1", 80) + `…" exceeds the limit of 400 characters`},
		{size, `-1 GB`, "", `error[invalid-value] "-1 GB" is a negative size`},
		{size, `10000000 TB`, "", `error[invalid-value] "10000000 TB" is out of range: it is more B than a 64-bit integer can count`},
		{size, `1e999999999 B`, "", `error[invalid-value] "1e999999999 B" is out of the range of a 64-bit float`},
		{"scalar-unit.time", `1.1 h`, `"3960 s"`, ""},
		{"scalar-unit.time", `.7ms`, `"0.0007 s"`, ""},
		{"scalar-unit.time", `1e308 d`, "", `error[invalid-value] "1e308 d" is out of the range of a 64-bit float`},
		{"scalar-unit.frequency", `123e3 khz`, `"1.23e+08 Hz"`, ""},
		{"scalar-unit.bitrate", `1.23 KiBps`, `"10076.16 bps"`, ""},
		{"scalar-unit.bitrate", `1 Kibps`, `"1024 bps"`, ""},
		{"scalar-unit.bitrate", `1 kbps`, "", `error[invalid-value] "1 kbps" has the unit "kbps", which scalar-unit.bitrate does not have (did you mean "Kbps"?)`},
	})
	checkReads(t, tosca2, []readCase{
		{"Height", `125.3 mm`, `"0.1253 m"`, ""},
		{"Rate", `2Ebps`, `"2000000000000000000 bps"`, `warning[non-standard] "2Ebps" needs a space before its unit (write "2 Ebps")`},
		{"Rate", `1.5 kbps`, "", `error[wrong-type] in "1.5 kbps", 1.5 is not a 64-bit integer, as the type's data_type demands`},
		{"Rate", `-1 kbps`, "", `error[constraint] in "-1 kbps", -1 is not at least 1`},
		{"Rate", `3 half`, "", `error[invalid-value] in "3 half", the amount is not a whole number of bps`},
		{"scalar", `1 m`, "", `error[invalid-value] "1 m" cannot be read, as the type "scalar" has no units`},
	})
}

func TestObjectForms(t *testing.T) {
	for _, c := range []struct{ typeName, text, want string }{
		{"scalar-unit.size", "1.23 gb", `{$number: 1230000000, $string: 1230000000 B, $originalString: 1.23 gb, scalar: 1.23, unit: GB, dataTypeName: scalar-unit.size}`},
		{"scalar-unit.time", "10.5m", `{$number: 630.0, $string: 630 s, $originalString: 10.5m, scalar: 10.5, unit: m, dataTypeName: scalar-unit.time}`},
		{"version", "1.2.3.rc-a-4", `{$comparer: tosca.comparer.version, $string: 1.2.3.rc-a-4, $originalString: 1.2.3.rc-a-4, major: 1, minor: 2, fix: 3, qualifier: rc-a, build: 4}`},
		{"version", "14.04", `{$comparer: tosca.comparer.version, $string: "14.04", $originalString: "14.04", major: 14, minor: 4, fix: 0, qualifier: "", build: 0}`},
		{"timestamp", "1975-09-15 12:34:56.7 +2", `{$number: 180009296700000000, $string: "1975-09-15T12:34:56.7+02:00", $originalString: "1975-09-15 12:34:56.7 +2"}`},
		{"timestamp", "1990-12-31T15:59:60-08:00", `{$number: 662688000000000000, $string: "1990-12-31T15:59:60-08:00", $originalString: "1990-12-31T15:59:60-08:00"}`},
		{"timestamp", "9999-12-31", `{$number: 2.534022144e+20, $string: "9999-12-31T00:00:00Z", $originalString: "9999-12-31"}`},
	} {
		got := object(t, nil, c.typeName, c.text)
		if !data.Equal(got, mapOf(t, c.want)) || KindOf(got) != Builtin(c.typeName).Kind {
			t.Errorf("%s: got %v, want %s", c.text, got, c.want)
		}
	}
}

func TestMalformedVersionsAndTimestamps(t *testing.T) {
	for typeName, texts := range map[string][]string{
		"version": {"", "v1.0", "1.", "1..2", "1.-2", "1.+2", "1.0-beta", "1.0.beta", "1.0.0.", "1.0.0.a-", "1.0.0.-1", "1.0.0.a b", "1.99999999999999999999"},
		"timestamp": {"", "today", "2023-02-29", "2024-13-01", "2024-00-10", "24-01-01", "2024-01-01T", "2024-01-01T24:00:00Z", "2024-01-01T10:00Z",
			"2024-01-01T10:00:60Z", "2024-01-01T10:00:00+24:00", "2024-01-01T10:00:00Zx", "99999999999999999999-01-01"},
	} {
		for _, text := range texts {
			_, err := Conform(text, schemaOf(t, nil, typeName), nil)
			if err == nil || !strings.HasSuffix(err.Error(), `"`+text+`" is not a `+typeName) {
				t.Errorf("%s %q: got %v", typeName, text, err)
			}
		}
	}
}
