package csvfile

import (
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// The tests of package table cover the many ways in which files are saved.

func TestColumnsOfOneFile(t *testing.T) {
	f, err := Parse("x.csv", []byte("\ufeffWord;Size\r\ncat;1,5\r\ndog;TRUE\r\nowl;false\r\nelk;NA\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	if got, err := f.Texts("word"); err != nil || !cmp.Equal(got, []string{"cat", "dog", "owl", "elk"}) {
		t.Errorf("the words are %q, %v", got, err)
	}
	if got, err := f.Numbers("size"); err != nil || !cmp.Equal(got, []float64{1.5, 1, 0, math.NaN()}, cmpopts.EquateNaNs()) {
		t.Errorf("the sizes are %v, %v", got, err)
	}
	for column, want := range map[string]string{"word": `x.csv:2: column "word" holds "cat"`, "age": `x.csv:1: there is no column "age"`} {
		if _, err := f.Numbers(column); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestFormat(t *testing.T) {
	row := []string{"a,b"}
	for _, v := range []float64{0.1, -1e-21, math.Copysign(0, -1), math.NaN(), math.Inf(1)} {
		row = append(row, FormatNumber(v))
	}
	if got, want := string(Format([][]string{row})), "\"a,b\",0.1,-1e-21,0,,\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
