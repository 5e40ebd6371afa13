package executor

import (
	"context"
	"os"
	"sync"

	"github.com/wug/wug/pipeline/internal/stamps"
	"github.com/wug/wug/pipeline/stage"
)

// Code returns what stands for a stage's code in its keys.
func Code(s *stage.Stage) (string, error) {
	if s.Code == nil {
		return executableDigest()
	}
	return s.Code()
}

// executableDigest stands for the code of a stage that declares none.
var executableDigest = sync.OnceValues(func() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	content, err := stamps.Read(context.Background(), path)
	return content.Digest.String(), err
})
