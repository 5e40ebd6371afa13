//go:build unix

package main

import "testing"

func TestAPeerMustGiveTheSameAnswer(t *testing.T) {
	for peer, agrees := range map[string]bool{
		"group,n\na,2.0000000000001\n": true, "group,n\na,2.001\n": false, "group,n\nb,2\n": false, "group,t\na,2\n": false, "": false,
	} {
		if err := checkAgreement([]byte("group,mean,n\na,1,2\n"), []byte(peer)); (err == nil) != agrees {
			t.Errorf("%q: %v", peer, err)
		}
	}
}
