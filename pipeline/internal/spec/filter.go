package spec

import (
	"cmp"

	"github.com/wug/wug/internal/yamlfile"
)

// Choice names tasks by the values of some of their axes.
type Choice []*Axis

// readChoices reads only or except: values by axis, or a list of such maps.
func readChoices(key string, node *yamlfile.Node) (choices []Choice, err error) {
	if node == nil || node.Kind == yamlfile.Null {
		return nil, nil
	}
	example := key + ": {seed: 1..6}"
	if node.Kind == yamlfile.List && len(node.Items) == 0 && key == "only" {
		return nil, node.Errorf("only names no task").Hintf("write, for instance, %s", example)
	}
	for _, item := range items(node) {
		declared, err := entries(item, key, example)
		if err = cmp.Or(err, checkSizes(declared)); err != nil {
			return nil, err
		}
		if len(declared) == 0 {
			return nil, item.Errorf("%s names no axis", key).Hintf("write, for instance, %s", example)
		}
		var choice Choice
		for _, d := range declared {
			values := &Axis{Name: d.Key.Text, Place: d.Key.Place}
			values.Range, _ = readRange(d.Value) // checkSizes has seen any error
			for _, value := range items(d.Value) {
				if err := values.add(value); err != nil {
					return nil, err
				}
			}
			choice = append(choice, values)
		}
		choices = append(choices, choice)
	}
	return choices, nil
}
