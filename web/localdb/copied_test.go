package localdb

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyAnotherDirectorysPidFileIsTakenForACopy(t *testing.T) {
	const head = "4242\n/made/up/data\n1798578846\n5432\n/made/up\n\n"
	for name, test := range map[string]struct {
		file   string
		inode  uint64
		copied bool
	}{
		"its own":              {head + "   524301        12\nready   \n", 524301, false},
		"its own, key taken":   {head + "   524303        12\nready   \n", 524301, false},
		"its own, large inode": {head + "18446744071562067969 12\nready   \n", 5<<32 | 0x80000001, false},
		"still starting":       {head, 524301, false},
		"none":                 {"", 524301, false},
		"a copy":               {head + "   524301        12\nready   \n", 524302, true},
	} {
		assert.Equal(t, test.copied, ofAnotherDirectory(test.file, test.inode), name)
	}
}
