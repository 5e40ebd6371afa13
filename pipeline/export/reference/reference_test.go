package reference_test

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/wug/wug"
	"github.com/wug/wug/internal/yamlfile"
	"github.com/wug/wug/pipeline"
	"github.com/wug/wug/pipeline/export/reference"
	"github.com/wug/wug/pipeline/internal/spec"
)

var update = flag.Bool("update", false, "rewrite the generated docs")

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestGeneratedDocs(t *testing.T) {
	schema, err := reference.Schema(wug.Stages())
	check(t, err)
	for name, want := range map[string][]byte{"reference.md": reference.Markdown(wug.Stages()), "experiment.schema.json": schema} {
		path := filepath.Join("..", "..", "..", "docs", name)
		if *update {
			check(t, os.WriteFile(path, want, 0o666))
		}
		if got, err := os.ReadFile(path); err != nil || !bytes.Equal(got, want) {
			t.Errorf("docs/%s is out of date: run go generate ./pipeline/export/reference", name)
		}
	}
}

func TestEveryParameterHasHelp(t *testing.T) {
	for _, s := range wug.Stages() {
		for _, p := range reference.Describe(s).Params {
			if p.Help == "" {
				t.Errorf("%s of %s has no help", p.Name, s.Name)
			}
		}
	}
}

// validator returns a function that checks an experiment file against the schema.
func validator(t *testing.T) func(text []byte) error {
	data, err := reference.Schema(wug.Stages())
	check(t, err)
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
	check(t, err)
	compiler := jsonschema.NewCompiler()
	check(t, compiler.AddResource("schema.json", document))
	schema, err := compiler.Compile("schema.json")
	check(t, err)
	return func(text []byte) error {
		node, err := yamlfile.Parse(spec.FileName, text)
		check(t, err)
		value, err := jsonschema.UnmarshalJSON(strings.NewReader(node.JSON()))
		check(t, err)
		return schema.Validate(value)
	}
}

func TestShippedExperimentsMeetTheSchema(t *testing.T) {
	paths, err := filepath.Glob(filepath.Join("..", "..", "..", "experiments", "*", spec.FileName))
	if err != nil || len(paths) == 0 {
		t.Fatal("found no experiments:", err)
	}
	validate := validator(t)
	for _, path := range paths {
		text, err := os.ReadFile(path)
		check(t, err)
		if err := validate(text); err != nil {
			t.Errorf("%s: %v", path, err)
		}
	}
}

// engineVerdict returns what wug itself finds wrong with an experiment file.
func engineVerdict(t *testing.T, text []byte) error {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, spec.FileName), text, 0o666); err != nil {
		t.Fatal(err)
	}
	_, err := pipeline.Open(dir, pipeline.Config{Stages: wug.Stages()})
	return err
}

func TestSchemaAgreesWithTheEngine(t *testing.T) {
	train := func(params string) string { return "stages: {s: {uses: tourigny/train, params: {" + params + "}}}" }
	plot := func(keys string) string { return "stages: {s: {uses: plot, params: {figures: {f: {" + keys + "}}}}}" }
	validate := validator(t)
	for valid, texts := range map[bool][]string{
		true: {
			train(""), train("hidden: 2000, learning_rate: 1e-3"), train("hidden: , determiners: "),
			plot("x: 1, y: a, log: x, where: {a: 1, b: [c, true]}"), plot("x: a, y: [b, c], limits: {y: [0, 1]}, nth: {seed: 1}"),
			plot("x: a, mark: histogram"),
			"{axes: {hidden: [1..3, 8], seed: 1}, stages: {s: {uses: tourigny/train, each: hidden, inputs: , params: }}}",
			"stages: {s: {uses: ttest, params: {tables: {t: {paired: [a, b], all: no}}}}}",
		},
		false: {
			train("hiden: 5"), train("hidden: 2.5"), train("hidden: 0"), train("hidden: 2001"), train("hidden: many"),
			train("learning_rate: 0"), train("determiners: some"),
			plot("x: a"), plot("x: [a], y: b"), plot("x: a, y: b, log: [z]"), plot("x: a, y: b, labels: {z: c}"), plot("x: a, y: b, nth: {seed: 0}"),
			"axes: {seed: 1}", "stages: [a]", "stages: {s: {uses: plot}}", "stages: {s: {uses: plots}}",
			"stages: {s: {uses: tourigny/train, input: [a]}}", "stages: {s: {uses: tourigny/train, inputs: [[a]]}}",
			"{axes: {a: {file: b}}, stages: {s: {uses: tourigny/train}}}",
		},
	} {
		for _, text := range texts {
			if schema, engine := validate([]byte(text)), engineVerdict(t, []byte(text)); (schema == nil) != valid || (engine == nil) != valid {
				t.Errorf("%s: valid should be %v\nschema: %v\nengine: %v", text, valid, schema, engine)
			}
		}
	}
}
