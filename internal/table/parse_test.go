package table

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"

	"github.com/wug/wug/internal/problem"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func check[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateNaNs()); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func checkProblem(t *testing.T, err error, parts ...string) {
	t.Helper()
	if _, ok := errors.AsType[*problem.Error](err); !ok {
		t.Fatalf("got %v, want a problem with %q", err, parts)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("%q lacks %q", err, part)
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "id,rt\na,1.5\nb,\nç,2.125\n"
	tabs := strings.ReplaceAll(clean, ",", "\t")
	for name, text := range map[string]string{
		"clean":             clean,
		"Excel":             "\ufeffid,rt,,\r\na,1.5,,\r\n,,,\r\nb,#N/A,,\r\nç,2.125,,\r\n,,,\r\n",
		"Excel, German":     "id;rt\r\na;1,5\r\nb;\r\nç;2,125\r\n",
		"Excel, Macintosh":  strings.ReplaceAll(clean, "\n", "\r"),
		"Excel, Unicode":    must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(tabs)),
		"sep=;":             "\ufeffsep=;\r\nid;rt\r\na;1,5\r\nb;\r\nç;2,125\r\n",
		"sep=, quoted":      "\"SEP=,\"\n" + clean,
		"sep=|":             "sep=|\n" + strings.ReplaceAll(clean, ",", "|"),
		"sep=tab, Unicode":  must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("sep=\t\r\n" + tabs)),
		"write.csv":         "\ufeff\"\",\"id\",\"rt\"\n\"1\",\"a\",1.5\n\"2\",\"b\",NA\n\"3\",\"ç\",2.125\n",
		"write.csv2":        "\"\";\"id\";\"rt\"\n\"1\";\"a\";1,5\n\"2\";\"b\";NA\n\"3\";\"ç\";2,125\n",
		"pandas":            ",id,rt\n0,a,1.5\n1,b,nan\n2,ç,2.125e0",
		"pandas, semicolon": strings.ReplaceAll(clean, ",", ";"),
		"decomposed accent": strings.ReplaceAll(clean, "ç", "c\u0327"),
		"tabs":              tabs,
		"typed":             "\nID, RT\n a , \"1.5\"\n\nb, n/a\nç, +2.125\n  \n",
	} {
		t.Run(name, func(t *testing.T) {
			table := must(Parse("x.csv", []byte(text)))
			check(t, strings.ToLower(strings.Join(table.Columns(), " ")), "id rt")
			check(t, must(table.Texts("id")), []string{"a", "b", "ç"})
			check(t, must(table.Numbers("rt")), []float64{1.5, math.NaN(), 2.125})
		})
	}
}

func TestCellsOfSeveralLines(t *testing.T) {
	for _, text := range []string{"Dear Al,\nhello", "one\ntwo, three", "steps:\n1, 2, 3", "a\n1\n2"} {
		check(t, must(must(Parse("x.csv", []byte("rt,said\n1,\""+text+"\"\n"))).Texts("said")), []string{text})
		check(t, must(must(Parse("x.csv", []byte("said,rt\n\""+text+"\",1\n"))).Texts("said")), []string{text})
	}
}

func TestTypographicMinus(t *testing.T) {
	check(t, must(must(Parse("x.csv", []byte("a;b\n−1,5;0\n"))).Numbers("a")), []float64{-1.5})
}

func TestFaultsNameTheirCause(t *testing.T) {
	for name, c := range map[string][]string{
		"empty":              {"\n", "x.csv: the file is empty"},
		"title":              {"My study\nid,rt\na,1\n", "x.csv:1:", "title"},
		"line after sep=":    {"sep=;\nid;rt\na;slow\n", "x.csv:3:", "not a number"},
		"padded title":       {"My study;\n;\nid;rt\na;1\n", "x.csv:1:", "title"},
		"title of two cells": {"Exported,today,\nid,rt,n\na,1,2\n", "x.csv:2:", "title"},
		"full title":         {"Exported,today\nid,rt\na,1\n", "x.csv:1:", "title", "line 2"},
		"metadata":           {"by,me\non,Monday\nid,rt,n\na,1,2\n", "x.csv:3:", "title"},
		"unknown column":     {"id,rts\na,1\n", `x.csv:1: there is no column "rt"`, `did you mean "rts"?`},
		"twice":              {"rt,rt\n1,2\n", `two columns are called "rt"`},
		"short row":          {"id,rt\na,1\nb\n", "x.csv:3:", "has 1"},
		"bare decimal comma": {"rt\n1,5\n2,5\n", "x.csv:2:", "decimals"},
		"quoted comma":       {"id,rt\na,\"1,500\"\n", "x.csv:2:", "thousands"},
		"thousands":          {"id;rt\na;987\nb;1.234\n", "x.csv:3:", "thousands"},
		"thousands, mixed":   {"id;rt\na;0,5\nb;1.234\n", "x.csv:3:", "thousands"},
		"thousands, tabs":    {"id\trt\na\t987\nb\t1,234\n", "x.csv:3:", "thousands"},
		"both marks":         {"id;rt\na;1.234,5\n", "x.csv:2:", "thousands"},
		"text":               {"id,rt\n\"a\nb\",1\n\nc,slow\n", `x.csv:5: column "rt" holds "slow"`},
		"infinity":           {"id,rt\na,Inf\n", "x.csv:2:", "not a number"},
		"too large":          {"id,rt\na,1e999\n", "x.csv:2:", "not a number"},
		"trailing minus":     {"id,rt\na,4.25-\n", "x.csv:2:", "minus sign first"},
		"brackets":           {"id,rt\na,(4.25)\n", "x.csv:2:", "minus sign first"},
		"percent":            {"id,rt\na,5%\n", "x.csv:2:", "% sign"},
		"open quote":         {"id,rt\n\"a,1\nb,2\n", "x.csv:2:", "quotation mark"},
		"two stray quotes":   {"id,rt\n\"a,1\n\nb\",2\n", "x.csv:2:", "down to line 4"},
		"ditto marks":        {"rt;id\r\n1;a\r\n2;\"\r\n3,5;\"\r\n", "x.csv:3:", "down to line 4"},
		"Latin-1":            {"id,rt\n\xe7,1\n", "x.csv:2:", "UTF-8"},
	} {
		t.Run(name, func(t *testing.T) {
			table, err := Parse("x.csv", []byte(c[0]))
			if err == nil {
				_, err = table.Numbers("rt")
			}
			checkProblem(t, err, c[1:]...)
		})
	}
}

func TestWrittenCSVReadsBack(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	alphabet := []rune("a1.,;\t\"\n é")
	// A label with a line such as "x,1" cannot be told from rows between stray quotes.
	holdsRow := regexp.MustCompile(`,[\t ]*\.?1[1.]*[\t ]*\n`)
	for range 300 {
		output := Output{Columns: []string{"label", "value"}}
		var labels []string
		var values []float64
		for range 1 + r.IntN(5) {
			label := "x"
			for range r.IntN(6) {
				label += string(alphabet[r.IntN(len(alphabet))])
			}
			label, value := label+"x", math.Ldexp(r.NormFloat64(), r.IntN(2000)-1000)
			labels, values = append(labels, label), append(values, value)
			output.Rows = append(output.Rows, []Value{Text(label), Number(value, 2)})
		}
		table, err := Parse("x.csv", output.CSV())
		if err != nil && slices.ContainsFunc(labels, holdsRow.MatchString) {
			checkProblem(t, err, "makes one cell of the rows")
			continue
		}
		table = must(table, err)
		check(t, must(table.Texts("label")), labels)
		check(t, must(table.Numbers("value")), values)
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte("\ufeff,a,b\r\n0,\"x\",1.5\r\n"))
	f.Add([]byte("a;b\n1,5;NA\n\n1.234;2\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		table, err := Parse("x.csv", data)
		if err != nil {
			checkProblem(t, err, "x.csv")
			return
		}
		rows := 0
		for _, g := range must(table.GroupBy(table.Columns()...)) {
			rows += g.Len()
		}
		check(t, rows, table.Len())
	})
}

func BenchmarkMillionRows(b *testing.B) {
	data := []byte("participant,group,trial,rt\n")
	for i := range 1_000_000 {
		data = fmt.Appendf(data, "p%d,g%d,%d,%.4f\n", i/1000, i%8, i%1000, float64(i%9973)/7)
	}
	b.SetBytes(int64(len(data)))
	b.ReportAllocs()
	for b.Loop() {
		for _, g := range must(must(Parse("x.csv", data)).GroupBy("group")) {
			must(g.Numbers("rt"))
		}
	}
}
