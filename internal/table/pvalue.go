package table

import (
	"regexp"
	"sync"
)

// HoldsP knows the names that R, SciPy, statsmodels, pingouin and SPSS give a column of p-values.
func HoldsP(column string) bool { return pNames().MatchString(column) }

var pNames = sync.OnceValue(func() *regexp.Regexp {
	const names = `(?i)^((adj|adjusted|corrected)[._ -]?)?p([._ -]?val(ue)?)?([._ -]?(adj(usted)?|unc|corr(ected)?|holm|bonf(erroni)?|fdr))?$` +
		`|[._ -]p[._ -]?val(ue)?$|^pr?\(?>|^sig\.( \(2-tailed\))?$`
	return regexp.MustCompile(names)
})
